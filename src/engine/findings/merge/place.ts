import type { CheckedEvidence } from "../../schema/findings.ts"
import type { ReportProfile } from "./profile.ts"
import { bare, overlap } from "./terms.ts"

/**
 * How two reports' places relate. `related`: a line apart, or one cites the other's quote as evidence.
 * `changed`: the earlier quote is gone, so the two may be one place rewritten.
 */
export type PlaceRelation = "same" | "unknown" | "related" | "changed" | "apart" | "other-file"

export function comparePlaces(a: ReportProfile, b: ReportProfile): PlaceRelation {
  const [one, other] = [a.report, b.report]
  if (one.path && other.path && one.path !== other.path) return cites(a, b) || cites(b, a) ? "related" : "other-file"
  if (!a.quote || !b.quote) return "unknown"
  const isOneRound = one.round === other.round
  const [line, otherLine] = isOneRound ? [one.line, other.line] : [a.passage.lineNow, b.passage.lineNow]
  const isUnplaced = line === null || otherLine === null
  if ((isUnplaced || !isOneRound) && quotesAlike(a, b)) return "same"
  if (isUnplaced) return "changed"
  const gap = Math.max(line - lastLine(otherLine, other.quote), otherLine - lastLine(line, one.quote))
  if (gap <= 0) return "same"
  return gap === 1 || cites(a, b) || cites(b, a) ? "related" : "apart"
}

/** Whether both reports cite one piece of evidence that holds. */
export function shareEvidence(a: ReportProfile, b: ReportProfile): boolean {
  const held = ({ report }: ReportProfile): CheckedEvidence[] => report.evidence.filter(({ holds }) => holds)
  return held(a).some((one) =>
    held(b).some((other) => one.source === other.source && contain(bare(one.quote), bare(other.quote))),
  )
}

function quotesAlike(a: ReportProfile, b: ReportProfile): boolean {
  return contain(a.quote, b.quote) || overlap(a.quoteTerms, b.quoteTerms) > 0.6
}

function lastLine(first: number, quote: string): number {
  return first + quote.trim().split("\n").length - 1
}

function contain(a: string, b: string): boolean {
  return a !== "" && b !== "" && (a.includes(b) || b.includes(a))
}

/** Whether one report's evidence cites the other's quote. It does not count if both quote the same text. */
function cites(citing: ReportProfile, cited: ReportProfile): boolean {
  if (contain(citing.quote, cited.quote)) return false
  return citing.report.evidence.some(
    ({ holds, source, quote }) => holds && source.startsWith(cited.report.path) && contain(bare(quote), cited.quote),
  )
}
