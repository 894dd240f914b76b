import { findingsNamed, spliceFor } from "../../agents/edit-check.ts"
import { textsIn, type Workspace } from "../../agents/workspace.ts"
import { decisionSplice } from "../../plan/decisions.ts"
import { contentLike, contentText, readContent } from "../../repo/changes.ts"
import { applySplices, isSameSplice, moveInsertionClear, splicesOverlap } from "../../repo/splices.ts"
import { fixable, hasOwnRepair, leftToRedo, repairOf } from "../../rules/fix-steps.ts"
import { fixKey } from "../../schema/call-keys.ts"
import type { Edit, FileChange, RunEvent } from "../../schema/events.ts"
import type { Splice } from "../../schema/findings.ts"
import type { Fix, Round, Run } from "../../schema/state.ts"
import { lackedAnswers } from "../../state/questions.ts"
import { findingsById, workflowOf } from "../../state/select.ts"

/** An edit that has no id yet. */
type CandidateEdit = Omit<Edit, "id">

/**
 * Divides the accepted findings into batches, one for each fixer, and those that a built-in check's own edit repairs.
 */
export function planFix(run: Run, round: Round): RunEvent {
  const findings = fixable(run, round)
  const repairs = findings.filter((finding) => hasOwnRepair(run, round, finding)).map(({ id }) => id)
  const rest = findings.filter(({ id }) => !repairs.includes(id))
  // Findings whose edits overlapped go to a single fixer, whose edits are checked against each other.
  const isParallel = workflowOf(run).fixesInParallel && leftToRedo(round).length === 0
  const batches = [...Map.groupBy(rest, ({ lead }) => (isParallel ? lead.path : "")).values()].map((same, index) => ({
    key: fixKey(round.number, round.fixes.length + 1, index + 1),
    findings: same.map(({ id }) => id),
  }))
  return { type: "fix_planned", batches, repairs }
}

/**
 * Combines the fixers' edits into one proposal. If two findings' edits overlap, the later finding is fixed again
 * afterwards.
 */
export function propose(run: Run, fix: Fix, workspace: Workspace): RunEvent {
  if (lackedAnswers(run)) return { type: "fix_ended", end: "answered", note: "" }

  const texts = textsIn(workspace, run)
  const repairs = findingsById(run, fix.repairs).map((finding) =>
    repairOf(run, finding)
      .filter(({ path }) => workspace.target.refuseEdit(path, run.current) === undefined)
      .filter(({ path, start, old }) => texts.read(path)?.startsWith(old, start))
      .map((splice) => ({ ...splice, findings: [finding.id] })),
  )
  const proposed = fix.batches.flatMap(({ key, findings }) =>
    [...Map.groupBy(run.answers[key]?.edits ?? [], (edit) => findingsNamed(edit, findings).join()).values()].map(
      (edits) => {
        const candidates = edits.flatMap((edit) => {
          const splice = spliceFor(edit, run, workspace, texts)
          return typeof splice === "string" ? [] : [{ ...splice, findings: findingsNamed(edit, findings) }]
        })
        return candidates.length === edits.length ? candidates : []
      },
    ),
  )
  const { taken, redo } = takeNonOverlapping([...repairs, ...proposed])
  const edits = [...taken, ...decisionEdits(run, taken)].map((candidate, index) => ({
    ...candidate,
    id: `E${index + 1}`,
  }))
  const files = [...new Set(edits.map(({ path }) => path))].map((path) => ({ path, text: texts.read(path) ?? "" }))
  return { type: "proposed", proposal: { edits, files, redo } }
}

/** Takes each group of edits that overlaps no earlier one. A group holds one finding's edits, and is never split. */
function takeNonOverlapping(groups: readonly CandidateEdit[][]): { taken: CandidateEdit[]; redo: string[] } {
  const taken: CandidateEdit[] = []
  const redo: string[] = []
  const clashes = (candidate: Splice): boolean =>
    taken.some((other) => splicesOverlap(candidate, other) && !isSameSplice(candidate, other))
  for (const group of groups) {
    if (group.some(clashes)) {
      redo.push(...(group[0]?.findings ?? []))
      continue
    }
    for (const candidate of group) {
      const same = taken.find((other) => isSameSplice(candidate, other))
      if (same) same.findings = [...new Set([...same.findings, ...candidate.findings])]
      else if (!clashes(candidate)) taken.push({ ...candidate })
    }
  }
  return { taken, redo }
}

/** Gives the edit that records the user's new answers in the plan's Decisions section. */
function decisionEdits(run: Run, taken: readonly Splice[]): CandidateEdit[] {
  const replies = run.replies.filter((reply) => reply.recordedIn === null)
  const [document] = run.current.documents
  if (replies.length === 0 || !document || run.target.kind !== "plan") return []
  return [{ ...moveInsertionClear(decisionSplice(document, replies), taken), findings: [] }]
}

/** Logs the approved edits as a pending write, with each file's bytes before and after. */
export function apply(run: Run, { proposal, approved }: Fix): RunEvent {
  const offered = proposal?.edits ?? []
  const edits = offered.filter(({ id }) => approved?.includes(id))
  const changes: FileChange[] = []
  for (const { path, text } of proposal?.files ?? []) {
    const splices = edits.filter((edit) => edit.path === path)
    if (splices.length === 0) continue
    const before = readContent(run.root, path)
    if (contentText(before, path) !== text) return { type: "fix_ended", end: "overtaken", note: "" }
    changes.push({ path, before, after: contentLike(before, applySplices(text, splices), path) })
  }
  const decision = { state: "fixed", by: "fixer", reason: `fixed in round ${run.rounds.length}` } as const
  // A finding is fixed only if all of its edits are applied. Otherwise it stays accepted.
  const unfinished = [
    ...(proposal?.redo ?? []),
    ...offered.flatMap((edit) => (edits.includes(edit) ? [] : edit.findings)),
  ]
  const rulings = [...new Set(edits.flatMap((edit) => edit.findings))]
    .filter((id) => !unfinished.includes(id))
    .map((id) => ({ id, decision, paths: edits.filter((edit) => edit.findings.includes(id)).map(({ path }) => path) }))
  return { type: "writing", write: { purpose: "fix", changes, rulings } }
}
