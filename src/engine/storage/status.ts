import { planTarget } from "../plan/target.ts"
import { outcomeOf } from "../rules/outcome.ts"
import type { Run } from "../schema/state.ts"
import type { PlanRef, Snapshot } from "../schema/target.ts"
import { blockingFindings } from "../state/select.ts"
import { roundCounts } from "../state/trend.ts"
import { eachRun } from "./runs.ts"
import type { Store } from "./store.ts"

export interface PlanStatus {
  approved: boolean
  reason: string
  run: Run | undefined
}

/** Says whether a plan is approved. The newest run that reached a verdict on the plan's current text decides. */
export async function planStatus(store: Store, ref: PlanRef): Promise<PlanStatus> {
  const current = await planTarget(store.root, ref).read()
  let newest: Run | undefined
  for (const listed of eachRun(store)) {
    if (!("run" in listed) || !sharesDocument(listed.run, current)) continue
    newest ??= listed.run
    const verdict = hasSameText(listed.run.current, current)
      ? statusFromVerdict(listed.run)
      : earlierBlock(listed.run, current)
    if (verdict) return verdict
  }
  if (!newest) return { approved: false, reason: "It has not been reviewed", run: undefined }
  const reason = hasSameText(newest.current, current)
    ? outcomeOf(newest).reason
    : "It has changed since its last review"
  return { approved: false, reason, run: newest }
}

function sharesDocument(run: Run, current: Snapshot): boolean {
  return run.target.kind === "plan" && run.current.documents.some(({ path }) => path === current.documents[0]?.path)
}

/**
 * Compares snapshots by path and text. Order is ignored, since it depends on which of a folder's documents was named.
 */
function hasSameText(a: Snapshot, b: Snapshot): boolean {
  const texts = ({ documents }: Snapshot): Map<string, string> =>
    new Map(documents.map(({ path, text }) => [path, text]))
  return Bun.deepEquals(texts(a), texts(b))
}

function statusFromVerdict(run: Run): PlanStatus | undefined {
  const { status, reason } = outcomeOf(run)
  if (status === "passed") return { approved: true, reason, run }
  if (status === "conditional") {
    const signed = run.signedOff
      ? "you signed it off"
      : `is not signed off: open it with \`review-tui resume ${run.id}\``
    return { approved: run.signedOff, reason: `It passed with conditions, and ${signed}`, run }
  }
  return blockingFindings(run).length > 0 ? { approved: false, reason, run } : undefined
}

/** Finds a block on this text in an earlier round of a run whose text has changed since. */
function earlierBlock(run: Run, current: Snapshot): PlanStatus | undefined {
  const round = run.rounds.findLast(({ snapshot }) => hasSameText(snapshot, current))
  if (!round || !roundCounts(run)[round.number - 1]?.blocking) return undefined
  return { approved: false, reason: `Round ${round.number} had blocking findings on this text`, run }
}
