import { readPlan } from "../plan/read.ts"
import type { PlanRef, Snapshot } from "../schema/target.ts"
import { readDeclines } from "./declines.ts"
import { PresentPlan } from "./present-plan.ts"
import { readRecords } from "./records.ts"
import { listRuns } from "./run-index.ts"
import { findRun, loadRun } from "./runs.ts"
import type { Store } from "./store.ts"
import { type ListedRun, type RunSummary, summarise } from "./summary.ts"
import { type PlanVerdict, textHashes } from "./verdicts.ts"

export interface PlanStatus {
  approved: boolean
  reason: string
  /** The id of the run that the answer comes from, if any. */
  runId: string | null
  /** The plan as it was read for this answer. */
  snapshot: Snapshot
}

type Answer = Omit<PlanStatus, "snapshot">

/** One run's verdict on the plan's present text. */
type Ruling = Answer & { at: number; run: ListedRun }

/** Says whether a plan is approved. The newest verdict on its present text and spec decides. */
export async function planStatus(store: Store, ref: PlanRef, trustRecords = false): Promise<PlanStatus> {
  const snapshot = await readPlan(store.root, ref)
  return { ...(await answerFor(store, new PresentPlan(store.root, ref, snapshot), trustRecords)), snapshot }
}

async function answerFor(store: Store, plan: PresentPlan, trustRecords: boolean): Promise<Answer> {
  const runs = listRuns(store).filter(({ paths }) => paths === null || plan.hasAny(paths))
  let newest: Ruling | undefined
  for (const run of runs) {
    const ruling = await rulingOf(run, plan)
    if (ruling && (!newest || ruling.at > newest.at)) newest = ruling
  }
  // An approval never rests on the index: it is taken from the run's log itself.
  if (newest?.approved) newest = await rulingOf(summarise(findRun(store, newest.run.id)), plan)

  const decline = readDeclines(store).findLast(({ texts }) => plan.overlaps(texts))
  if (decline && !(newest && isUsersOwn(newest.run) && newest.at > decline.at)) {
    const reason = `You declined it in the inbox${decline.note && `: ${decline.note}`}`
    return { approved: false, reason, runId: newest?.runId ?? null }
  }
  const recorded = await recordedPass(store, plan, trustRecords)
  // Anyone can write any date into a record, so one that is dated in the future overrules nothing.
  const isNewest = recorded && (!newest || (recorded.at > newest.at && recorded.at <= Date.now()))
  if (isNewest && trustRecords) return { approved: true, reason: recorded.reason, runId: null }
  if (recorded && !newest) {
    const reason = "It has not been reviewed here. A record says that it passed: add --trust-records to accept that"
    return { approved: false, reason, runId: null }
  }
  if (newest) return { approved: newest.approved, reason: newest.reason, runId: newest.runId }
  const last = runs.find((run) => "status" in run)
  const reason = last ? whyUndecided(store, last, plan) : "It has not been reviewed"
  return { approved: false, reason, runId: last?.id ?? null }
}

/** Finds a pass of the plan's present text among the repository's records. A damaged one matters only if it is trusted. */
async function recordedPass(store: Store, plan: PresentPlan, isTrusted: boolean): Promise<PlanVerdict | undefined> {
  try {
    for (const { target, pass } of readRecords(store.root)) {
      if (!pass || !target.startsWith("plan:")) continue
      const reason = `A record in the repository says that it passed on ${pass.reviewed_at.slice(0, 10)}`
      const verdict = {
        approved: true,
        reason,
        texts: pass.documents,
        spec: pass.spec,
        at: Date.parse(pass.reviewed_at),
      }
      if (await plan.isJudgedBy(verdict)) return verdict
    }
  } catch (error) {
    if (isTrusted) throw error
  }
  return undefined
}

/** Whether the user started the run. An agent cannot overrule the user's no by asking for another review. */
function isUsersOwn(run: ListedRun): boolean {
  return "status" in run && !run.isRequested
}

/** Finds a run's verdict on the plan. A log that cannot be read to its end counts as a no, since it may hide one. */
async function rulingOf(run: ListedRun, plan: PresentPlan): Promise<Ruling | undefined> {
  const refusal = (reason: string): Ruling => ({ approved: false, reason, runId: run.id, at: run.updatedAt, run })
  if ("damage" in run) return refusal(`Run ${run.id} may have blocked it. ${run.damage.replace(/\.$/, "")}`)
  for (const verdict of run.verdicts) {
    if (await plan.isJudgedBy(verdict)) return { ...verdict, runId: run.id, run }
  }
  return run.isTorn
    ? refusal(`The log of run ${run.id} is cut short, and may have blocked it. Resume that run`)
    : undefined
}

function whyUndecided(store: Store, run: RunSummary, plan: PresentPlan): string {
  const verdict = run.verdicts.find(({ texts }) => plan.equals(texts))
  if (!verdict) {
    const { documents } = loadRun(findRun(store, run.id).file).run.current
    return plan.equals(textHashes(documents)) ? run.reason : "It has changed since its last review"
  }
  if (!plan.hasSupportOf(verdict)) return "A supporting document in its folder has changed since its last review"
  const [{ spec }, asked] = [verdict, plan.ref.spec]
  if (spec === null || (asked !== null && asked !== spec.path)) return `It has not been reviewed against ${asked}`
  return `Its spec, ${spec.path}, has changed since its last review`
}
