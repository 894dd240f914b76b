import { exactDollars } from "../base/money.ts"
import type { Run } from "../schema/state.ts"
import { ask, type Call, pause, type Step } from "../schema/steps.ts"

/** Returns a step for each unanswered call, and a prompt for failures and limits. Empty once all have answered. */
export function pendingCalls(run: Run, calls: readonly Call[]): Step[] {
  if (!run.settings.hasModel) return []
  const unanswered = calls.filter((call) => !(call.key in run.answers))
  if (unanswered.length === 0) return []

  const failures = unanswered.flatMap(({ key }) => {
    const failure = run.failures[key]
    return failure ? [{ key, ...failure }] : []
  })
  const faults = failures.filter(({ kind }) => kind !== "spend-limit" && kind !== "usage-limit")
  const failed = faults.length > 0 ? ask({ kind: "failed", failures: faults }) : []

  const steps = unanswered.filter(({ key }) => !(key in run.failures)).map((call): Step => ({ kind: "call", call }))
  // The pause for a limit waits for the calls in flight, since they are being paid for and may be the last ones needed.
  if (steps.length > 0) return [...steps, ...failed]
  if (failures.some(({ kind }) => kind === "spend-limit")) {
    return [...failed, ...pause("spend-limit", `The spend limit of ${exactDollars(run.settings.maxCost)} is reached`)]
  }
  const usageLimit = failures.find(({ kind }) => kind === "usage-limit")
  return [...failed, ...(usageLimit ? pause("usage-limit", usageLimit.message) : [])]
}
