import { spliceFor } from "../../agents/edit-check.ts"
import { textsIn, type Workspace } from "../../agents/workspace.ts"
import { UserError } from "../../base/errors.ts"
import { decisionSplice } from "../../plan/decisions.ts"
import { contentLike, readContent } from "../../repo/changes.ts"
import { createdFiles, draftedPlan } from "../../repo/new-files.ts"
import { applySplices } from "../../repo/splices.ts"
import type { ProposedEdit } from "../../schema/answer.ts"
import { authoringKey } from "../../schema/call-keys.ts"
import type { Authoring, RunEvent, Write } from "../../schema/events.ts"
import type { Run } from "../../schema/state.ts"
import { isBlocking, isUnresolved, planPath } from "../../state/select.ts"

/** Logs the author's plan or the coder's code as a pending write. */
export function stageDraft(run: Run, authoring: Authoring, workspace: Workspace): RunEvent {
  const edits = run.answers[authoringKey(run.authoringAttempt)]?.edits ?? []
  const write = authoring.role === "author" ? planWrite(run, authoring, edits) : codeWrite(run, workspace, edits)
  return { type: "writing", write: { purpose: "draft", ...write } }
}

function planWrite(run: Run, { replaces }: Authoring, edits: readonly ProposedEdit[]): Omit<Write, "purpose"> {
  const path = planPath(run)
  const before = readContent(run.root, path)
  if (before && before.sha256 !== replaces) {
    throw new UserError(`${path} was changed while the author worked. Move it away and go on: the draft is kept.`)
  }
  const text = draftedPlan(edits)
  const whole = applySplices(text, [decisionSplice({ path, text }, run.replies)])
  const rulings = run.findings.filter(isUnresolved).map((finding) => ({
    id: finding.id,
    paths: [path],
    decision: isBlocking(run, finding)
      ? ({ state: "fixed", by: "fixer", reason: "the plan was drafted afresh" } as const)
      : ({ state: "skipped", by: "engine", reason: "raised on the plan that was replaced" } as const),
  }))
  return {
    changes: [{ path, before, after: contentLike(run.rounds.length > 0 ? before : null, whole, path) }],
    rulings,
  }
}

/**
 * Turns the coder's edits into file changes. An edit that no longer applies is left out; the review judges what is on
 * disk.
 */
function codeWrite(run: Run, workspace: Workspace, edits: readonly ProposedEdit[]): Omit<Write, "purpose"> {
  const texts = textsIn(workspace, run)
  const created = createdFiles(edits, texts)
  const whole = [
    ...[...created].map(([path, text]) => ({ finding: "", path, old: "", new: text })),
    ...edits.filter(({ path }) => !created.has(texts.canonical(path))),
  ]
  const splices = whole.map((edit) => spliceFor(edit, run, workspace, texts)).filter((one) => typeof one !== "string")
  const changes = [...Map.groupBy(splices, ({ path }) => path)].map(([path, own]) => {
    const before = readContent(run.root, path)
    return { path, before, after: contentLike(before, applySplices(texts.read(path) ?? "", own), path) }
  })
  return { changes, rulings: [] }
}
