import type { Run } from "./state.ts"
import { ask, pause, type Step, type Task } from "./steps.ts"

/** The calls among `tasks` that have no answer yet, and what stands in the way of any. Empty once all have answered. */
export function pendingCalls(run: Run, tasks: readonly Task[]): Step[] {
  if (!run.settings.hasModel) return []
  const unanswered = tasks.filter((task) => !(task.key in run.answers))
  if (unanswered.length === 0) return []

  const failures = unanswered.flatMap(({ key }) => {
    const failure = run.failures[key]
    return failure ? [{ key, ...failure }] : []
  })
  const faults = failures.filter(({ kind }) => kind !== "spend-limit" && kind !== "usage-limit")
  const failed = faults.length > 0 ? ask({ kind: "failed", failures: faults }) : []

  if (run.spentUsd >= run.settings.maxCost || failures.some(({ kind }) => kind === "spend-limit")) {
    return [...failed, ...pause("spend-limit", `The spend limit of $${run.settings.maxCost.toFixed(2)} is reached`)]
  }
  const usageLimit = failures.find(({ kind }) => kind === "usage-limit")
  const calls = unanswered.filter(({ key }) => !(key in run.failures)).map((task): Step => ({ kind: "call", task }))
  return [...calls, ...failed, ...(usageLimit ? pause("usage-limit", usageLimit.message) : [])]
}
