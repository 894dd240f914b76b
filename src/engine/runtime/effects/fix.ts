import { findingsNamed, placeEdit } from "../../agents/edit-check.ts"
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

/** A splice with the findings that it is for. */
type Offer = Omit<Edit, "id">

export function planFix(run: Run, round: Round): RunEvent {
  const findings = fixable(run, round)
  const repairs = findings.filter((finding) => hasOwnRepair(run, round, finding)).map(({ id }) => id)
  const rest = findings.filter(({ id }) => !repairs.includes(id))
  // Edits that have collided once go to one fixer, which cannot overlap itself.
  const isParallel = workflowOf(run).fixesInParallel && leftToRedo(round).length === 0
  const batches = [...Map.groupBy(rest, ({ lead }) => (isParallel ? lead.path : "")).values()].map((same, index) => ({
    key: fixKey(round.number, round.fixes.length + 1, index + 1),
    findings: same.map(({ id }) => id),
  }))
  return { type: "fix_planned", batches, repairs }
}

/** Puts the fixers' edits together. Where two findings' edits collide, the later one is left to be redone. */
export function propose(run: Run, fix: Fix, workspace: Workspace): RunEvent {
  if (lackedAnswers(run)) return { type: "fix_ended", end: "answered", note: "" }

  const texts = textsIn(workspace, run)
  const repairs = findingsById(run, fix.repairs).map((finding) =>
    repairOf(finding)
      .filter(({ path, start, old }) => texts.read(path)?.startsWith(old, start))
      .map((splice) => ({ ...splice, findings: [finding.id] })),
  )
  const proposed = fix.batches.flatMap(({ key, findings }) =>
    [...Map.groupBy(run.answers[key]?.edits ?? [], (edit) => findingsNamed(edit, findings).join()).values()].map(
      (edits) => {
        const offers = edits.flatMap((edit) => {
          const splice = placeEdit(edit, run, workspace, texts)
          return typeof splice === "string" ? [] : [{ ...splice, findings: findingsNamed(edit, findings) }]
        })
        return offers.length === edits.length ? offers : []
      },
    ),
  )
  const { taken, redo } = takeInTurn([...repairs, ...proposed])
  const edits = [...taken, ...decisionOffers(run, taken)].map((offer, index) => ({ ...offer, id: `E${index + 1}` }))
  const files = [...new Set(edits.map(({ path }) => path))].map((path) => ({ path, text: texts.read(path) ?? "" }))
  return { type: "proposed", proposal: { edits, files, redo } }
}

/** A group is one finding's edits, and is taken whole or not at all. */
function takeInTurn(groups: readonly Offer[][]): { taken: Offer[]; redo: string[] } {
  const taken: Offer[] = []
  const redo: string[] = []
  const clashes = (offer: Splice): boolean =>
    taken.some((other) => splicesOverlap(offer, other) && !isSameSplice(offer, other))
  for (const group of groups) {
    if (group.some(clashes)) {
      redo.push(...(group[0]?.findings ?? []))
      continue
    }
    for (const offer of group) {
      const same = taken.find((other) => isSameSplice(offer, other))
      if (same) same.findings = [...new Set([...same.findings, ...offer.findings])]
      else if (!clashes(offer)) taken.push({ ...offer })
    }
  }
  return { taken, redo }
}

function decisionOffers(run: Run, taken: readonly Splice[]): Offer[] {
  const replies = run.replies.filter((reply) => reply.recordedIn === null)
  const [document] = run.current.documents
  if (replies.length === 0 || !document || run.target.kind !== "plan") return []
  return [{ ...moveInsertionClear(decisionSplice(document, replies), taken), findings: [] }]
}

/** Logs the approved edits as a write, with the bytes before and after. */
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
  const rulings = [...new Set(edits.flatMap((edit) => edit.findings))]
    .filter((id) => !proposal?.redo.includes(id))
    .map((id) => ({ id, decision, paths: edits.filter((edit) => edit.findings.includes(id)).map(({ path }) => path) }))
  return { type: "writing", write: { purpose: "fix", changes, rulings } }
}
