import { locateEdit } from "../repo/splices.ts"
import { repairOf } from "../rules/fix-steps.ts"
import type { ProposedEdit } from "../schema/answer.ts"
import { sideKey } from "../schema/call-keys.ts"
import type { Splice } from "../schema/findings.ts"
import type { Finding, Run } from "../schema/state.ts"
import type { SideRequest } from "../schema/steps.ts"
import { findingById, isReviewed, lastRound } from "../state/select.ts"

// A suggestion is one edit that cures a finding. It is posted to a pull request, and never written to a file.

/** The findings that the fixer should write a suggestion for. It waits for the reviewers, who may still regroup them. */
export function dueSuggestions(run: Run): SideRequest[] {
  const round = lastRound(run)
  if (!run.settings.suggest || !run.target.pull || !round || !isReviewed(run, round)) return []
  return run.findings
    .filter((finding) => finding.decision.state === "accepted" && repairOf(run, finding).length === 0)
    .filter(({ lead }) => lead.line !== null && !lead.outsideDiff && textOf(run, lead.path) !== undefined)
    .map(({ id }) => ({ id, findings: [id] }))
}

/** Says why an edit cannot be the suggestion for the finding `id`, so that the fixer can correct it. */
export function whyNoSuggestion(
  run: Run,
  id: string,
  edit: ProposedEdit,
  taken: readonly ProposedEdit[],
): string | undefined {
  const path = findingById(run, id)?.lead.path
  if (edit.path !== path) return `A suggestion can change only ${path}.`
  if (taken.length > 0) return "A suggestion is a single edit, and you have made yours. Finish."
  const splice = locateEdit(edit, textOf(run, path))
  return typeof splice === "string" ? splice : undefined
}

/** The single edit that cures a finding, from a built-in check or from the fixer, with the text that it applies to. */
export function suggestionOf(run: Run, finding: Finding): { splice: Splice; text: string } | undefined {
  const proposed = run.answers[sideKey("fixer", finding.id)]?.edits ?? []
  const [splice, ...more] = [
    ...repairOf(run, finding),
    ...proposed.map((edit) => locateEdit(edit, textOf(run, edit.path))),
  ]
  if (typeof splice !== "object" || more.length > 0) return undefined
  const text = textOf(run, splice.path)
  return text?.startsWith(splice.old, splice.start) ? { splice, text } : undefined
}

function textOf(run: Run, path: string): string | undefined {
  return run.current.documents.find((document) => document.path === path)?.text
}
