import { rmSync, statSync } from "node:fs"
import { readPlan } from "../plan/read.ts"
import { queryGit } from "../repo/git.ts"
import type { PlanRef } from "../schema/target.ts"
import { runLockName, tryLock } from "./lock.ts"
import { PresentPlan } from "./present-plan.ts"
import { listRuns } from "./run-index.ts"
import { storedRuns } from "./runs.ts"
import { questionsPath, type Store } from "./store.ts"
import type { ListedRun, RunSummary } from "./summary.ts"

export interface Pruning {
  doomed: (RunSummary & { file: string; bytes: number })[]
  /** The old runs that stay, each with the reason. */
  kept: { id: string; why: string }[]
}

/** Chooses the runs that were last used before `cutOff` and that nothing needs. It deletes nothing. */
export async function planPruning(store: Store, cutOff: number): Promise<Pruning> {
  const runs = listRuns(store)
  const reasons = new Map<string, string>()
  const presentPlanOf = presentPlans(store.root)
  for (const run of runs.filter(({ updatedAt }) => updatedAt < cutOff)) {
    const why = await whyNeeded(store, run, runs, presentPlanOf)
    if (why) reasons.set(run.id, why)
  }
  const readable = runs.filter((run) => "status" in run)
  const stays = (run: RunSummary): boolean => run.updatedAt >= cutOff || reasons.has(run.id)
  // Deleting a blocked run would make an older pass of the same text count again. The list is newest first, so it is
  // walked backwards to learn which older passes stay.
  const passedTexts = new Set<string>()
  for (const run of readable.toReversed()) {
    const overrules = run.verdicts.some(
      ({ approved, texts }) => !approved && Object.values(texts).some((hash) => passedTexts.has(hash)),
    )
    if (overrules && !stays(run)) reasons.set(run.id, "it overrules an earlier pass")
    for (const { approved, texts } of stays(run) ? run.verdicts : []) {
      for (const hash of approved ? Object.values(texts) : []) passedTexts.add(hash)
    }
  }
  const files = new Map(storedRuns(store).map(({ id, file }) => [id, file]))
  const doomed = readable.flatMap((run) => {
    const file = files.get(run.id)
    return file && !stays(run) ? { ...run, file, bytes: statSync(file).size } : []
  })
  return { doomed, kept: [...reasons].map(([id, why]) => ({ id, why })) }
}

type PresentPlanOf = (ref: PlanRef) => Promise<PresentPlan | undefined>

/** Makes a function that reads each plan from disk once, however many runs reviewed it. An unreadable one is undefined. */
function presentPlans(root: string): PresentPlanOf {
  const plans = new Map<string, PresentPlan | undefined>()
  return async (ref) => {
    const key = JSON.stringify(ref)
    if (!plans.has(key)) {
      const snapshot = await readPlan(root, ref).catch(() => undefined)
      plans.set(key, snapshot && new PresentPlan(root, ref, snapshot))
    }
    return plans.get(key)
  }
}

async function whyNeeded(
  store: Store,
  run: ListedRun,
  runs: readonly ListedRun[],
  presentPlanOf: PresentPlanOf,
): Promise<string | undefined> {
  if ("damage" in run) return "it cannot be read, and may hold a verdict"
  if (run.status === "paused" || run.status === "error" || run.isTorn) return "it is unfinished"
  const { target } = run
  if (target.kind === "diff") {
    const isOfBranch = (other: ListedRun): boolean =>
      "target" in other && other.target.kind === "diff" && other.target.branch === target.branch
    const isNewest = target.branch !== null && runs.find(isOfBranch) === run
    const exists = isNewest && (await queryGit(store.root, ["show-ref", `refs/heads/${target.branch}`]))
    return exists ? "it is the last review of its branch" : undefined
  }
  const present = await presentPlanOf(target)
  const judgesPresent = run.verdicts.some(({ texts }) => present?.overlaps(texts))
  return judgesPresent ? "it has a verdict on the plan's present text" : undefined
}

/** Deletes the chosen runs, and returns the ids of those that went. A run that is open, or was used meanwhile, stays. */
export function deleteRuns(store: Store, { doomed }: Pruning): string[] {
  const deleted: string[] = []
  // Runs are deleted oldest first, up to the first that must stay, so that no pass outlives a later blocked run.
  for (const { id, file, bytes } of doomed.toReversed()) {
    const lock = tryLock(store.home, runLockName(store, id))
    try {
      if (!lock || statSync(file, { throwIfNoEntry: false })?.size !== bytes) break
      for (const path of [file, questionsPath(store, id)]) rmSync(path, { force: true })
      deleted.push(id)
    } finally {
      lock?.release()
    }
  }
  return deleted
}
