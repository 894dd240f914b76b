import { oneLine } from "../../engine/base/text/printable.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { isUnresolved, reviewersOf, workflowOf } from "../../engine/state/select.ts"
import { decisionLabel, decisionWithReason, MARKS, stateLabel } from "./decision.ts"
import { fit } from "./layout.ts"
import { basisLabel } from "./proof.ts"
import { dim, plain, severityCell } from "./style.ts"

const WIDTHS = { reviewers: 14, decidedBy: " by screening".length, reason: 24 }
/** A finding's place is left out if titles would otherwise get fewer columns than this. */
const NARROWEST_TITLE = 48
/** Titles longer than this are cut before an optional column is given up. */
const WIDEST_TITLE = 100

/**
 * Returns a function that draws a row of the findings table. Titles get their room first. What is left goes to who
 * decided, the reviewers and the decision's reason, in that order. No column depends on a decision, so none jumps.
 */
export function findingRow(
  run: Run,
  rows: readonly Finding[],
  placeOf: (finding: Finding) => string,
  width: number,
): (finding: Finding) => string {
  const widest = (cell: (finding: Finding) => string): number =>
    rows.reduce((most, row) => Math.max(most, Bun.stringWidth(cell(row))), 0)
  const idWidth = String(run.lastId).length + 1
  const basisWidth = widest((row) => basisLabel(run, row))
  const stateWidth = (workflowOf(run).demandsProof ? "UNVERIFIABLE" : "uncertain").length
  // Room is left for one mark before the title, so that adding a note does not move the columns.
  const titleWidth = Math.min(WIDEST_TITLE, widest(({ lead }) => oneLine(lead.title)) + 2)

  let room = width - `${"F".repeat(idWidth)} BLOCKER `.length - (basisWidth && basisWidth + 2) - stateWidth - 1
  const take = (columns: number, forTitles: number): boolean => {
    if (room - columns < forTitles) return false
    room -= columns
    return true
  }
  const hasPlace = take(Bun.stringWidth(rows[0] ? placeOf(rows[0]) : "") + 1, Math.min(titleWidth, NARROWEST_TITLE))
  const hasDecider = take(WIDTHS.decidedBy, titleWidth)
  const hasReviewers = hasDecider && take(WIDTHS.reviewers + 1, titleWidth)
  const reasonWidth = hasReviewers && room - titleWidth >= WIDTHS.reason ? room - titleWidth : 0
  const decisionWidth = stateWidth + (hasDecider ? WIDTHS.decidedBy : 0) + reasonWidth

  return (finding) => {
    const decision = (reasonWidth > 0 ? decisionWithReason : hasDecider ? decisionLabel : stateLabel)(run, finding)
    return [
      dim(finding.id.padEnd(idWidth)),
      severityCell(finding.severity),
      fit(titleOf(finding), room - reasonWidth),
      hasPlace && dim(placeOf(finding)),
      hasReviewers && fit(dim(reviewersLabel(finding)), WIDTHS.reviewers),
      basisWidth > 0 && fit(basisLabel(run, finding), basisWidth + 1),
      fit(decision, decisionWidth),
    ]
      .filter(Boolean)
      .join(" ")
  }
}

function titleOf(finding: Finding): string {
  const marks = MARKS.flatMap((mark) => (mark.applies(finding) ? [`${mark.style(mark.sign)} `] : []))
  return marks.join("") + (isUnresolved(finding) ? plain : dim)(oneLine(finding.lead.title))
}

function reviewersLabel(finding: Finding): string {
  const [first = "", ...others] = reviewersOf(finding)
  return oneLine(first) + (others.length > 0 ? ` +${others.length}` : "")
}
