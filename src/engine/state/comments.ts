import { lineAt } from "../base/text/lines.ts"
import { occurrences } from "../base/text/occurrences.ts"
import type { Comment } from "../schema/comment.ts"
import type { EventOf } from "../schema/events.ts"
import type { Report, Splice } from "../schema/findings.ts"
import { isFromUser, isNote } from "../schema/own-reports.ts"
import { worst } from "../schema/severity.ts"
import type { Finding, Run } from "../schema/state.ts"
import { OWN_FINDING, updateFindings } from "./reduce-findings.ts"
import { findingById, latestReports } from "./select.ts"

/** Returns the comment from which a finding was made, or undefined if it is not the user's own. */
export function commentOf(finding: Finding): Comment | undefined {
  if (!isFromUser(finding.lead) || isNote(finding)) return undefined
  const { severity, problem, path, line, quote, comment } = finding.lead
  return { severity, path, line, quote, ...(comment ?? { kind: "remark", text: problem }) }
}

/** Returns the reports that reviewers or checks added to the user's comment, when they found the same thing. */
function joinedReports({ reports, lead }: Finding): Report[] {
  return reports.filter(({ id }) => id !== lead.id)
}

export function editComment(run: Run, { id, report }: EventOf<"comment_edited">): Run {
  return updateFindings(run, [id], (finding) => ({
    lead: report,
    reports: [report, ...joinedReports(finding)],
    severity: worst([report, ...joinedReports(finding)].map(({ severity }) => severity)),
    decision: OWN_FINDING,
    decidedIn: run.rounds.length,
    verification: null,
  }))
}

/** Removes a comment. Reviewers' reports that were merged into it go back to the merge, so that they are not lost. */
export function removeComment(run: Run, { id }: EventOf<"comment_removed">): Run {
  const finding = findingById(run, id)
  return {
    ...run,
    findings: run.findings.filter((other) => other !== finding),
    unmerged: [...run.unmerged, ...latestReports(finding ? joinedReports(finding) : [])],
    undoable: run.undoable.map((step) => step.filter((row) => row.id !== id)).filter((step) => step.length > 0),
  }
}

/**
 * Returns the edit that carries out a "delete this" or a "replace with" to the letter. There is none if the passage has
 * changed, or if the user said more than the edit can do, and then a fixer takes over.
 */
export function commentRepair(run: Run, finding: Finding): Splice[] {
  const comment = commentOf(finding)
  if (!comment || comment.kind === "remark" || comment.quote === "") return []
  const { kind, path, line, quote } = comment
  const saysMore = finding.note !== "" || (kind === "delete" && comment.text !== "")
  if (saysMore && run.settings.hasModel) return []

  const text = run.current.documents.find((document) => document.path === path)?.text ?? ""
  const isWholeLines = (at: number): boolean =>
    (text[at - 1] ?? "\n") === "\n" && (text[at + quote.length] ?? "\n") === "\n"
  const starts = occurrences(text, quote).filter(isWholeLines)
  const start = starts.length === 1 ? starts[0] : starts.find((at) => lineAt(text, at) === line)
  if (start === undefined) return []
  if (kind === "replace") return [{ path, start, old: quote, new: comment.text }]
  return [{ path, start, old: text.slice(start, start + quote.length + 1), new: "" }]
}
