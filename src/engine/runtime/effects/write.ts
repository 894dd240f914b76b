import { locateQuote } from "../../base/text/locate.ts"
import { conflictsOf, contentText, writeChanges } from "../../repo/changes.ts"
import { reverseChanges } from "../../repo/revert.ts"
import type { EventOf, FileChange, RunEvent, Write } from "../../schema/events.ts"
import type { Decision } from "../../schema/findings.ts"
import type { Finding, Run } from "../../schema/state.ts"
import type { Target } from "../../schema/target.ts"
import { firstRoundOf, workflowOf } from "../../state/select.ts"

/** Carries out the logged write. It is safe to repeat after a kill at any point. */
export async function write(run: Run, writing: NonNullable<Run["writing"]>, target: Target): Promise<RunEvent> {
  const conflicts = conflictsOf(run.root, writing.changes)
  if (conflicts.length > 0 && !writing.overruled) return { type: "conflicted", paths: conflicts }
  writeChanges(run.root, writing.changes)
  // After a conflict no snapshot is taken, so that `detectChange` finds the user's text and treats it as a note.
  const holdsNote = conflicts.length > 0 && workflowOf(run).userEditsBlock
  // Reverting the creation of a file can leave no target to read.
  const snapshot = holdsNote ? null : await target.read().catch(() => null)
  return { type: "written", snapshot, skipped: conflicts }
}

/**
 * Logs a write that reverts what the run wrote from `round` on, and reopens or skips the findings that this affects.
 */
export function stageRevert(
  run: Run,
  round: number,
  purpose: Exclude<Write["purpose"], "fix" | "draft">,
): EventOf<"writing"> {
  const undone = run.writes.filter((write) => write.round >= round)
  const changes = reverseChanges(
    run.root,
    undone.flatMap((write) => write.changes),
  )
  const unfixed = new Set(undone.flatMap((write) => write.rulings).map(({ id }) => id))
  const isAdapting =
    purpose === "restore" && run.adaptations.some((step) => step.kind === "restore" && step.round === run.rounds.length)
  const rulings = run.findings.flatMap((finding) => {
    const isWanted = !isAdapting || finding.severity === "blocker"
    const decision = decisionAfterRevert(
      finding,
      round,
      unfixed.has(finding.id),
      isWanted && stillApplies(finding, changes),
    )
    return decision ? [{ id: finding.id, decision, paths: [] }] : []
  })
  return { type: "writing", write: { purpose, changes, rulings } }
}

function decisionAfterRevert(finding: Finding, round: number, lostFix: boolean, isKept: boolean): Decision | undefined {
  const { state } = finding.decision
  if (state === "rejected" || state === "skipped" || (state === "fixed" && !lostFix)) return undefined
  const reopened: Decision | undefined =
    state === "fixed" ? { state: "accepted", by: "engine", reason: "its fix was taken back" } : undefined
  if (firstRoundOf(finding) <= Math.max(1, round) || isKept) return reopened
  return { state: "skipped", by: "engine", reason: "raised on text that was taken back" }
}

function stillApplies({ lead }: Finding, changes: readonly FileChange[]): boolean {
  const change = changes.find(({ path }) => path === lead.path)
  return (
    !change ||
    lead.quoteStanding !== "holds" ||
    locateQuote(contentText(change.after, lead.path), lead.quote).length > 0
  )
}
