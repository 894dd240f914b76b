import type { ReportProfile } from "./profile.ts"
import { bare, overlap } from "./terms.ts"

/**
 * How two reports' places relate. `related`: a line apart, or one cites the other's quote as evidence.
 * `changed`: different quotes in different rounds, which may be one place rewritten.
 */
export type PlaceRelation = "same" | "unknown" | "related" | "changed" | "apart"

export function comparePlaces(a: ReportProfile, b: ReportProfile): PlaceRelation {
  const [one, other] = [a.report, b.report]
  if (one.path && other.path && one.path !== other.path) return cites(a, b) || cites(b, a) ? "related" : "apart"
  if (!a.quote || !b.quote) return "unknown"
  if (one.round !== other.round || one.line === null || other.line === null) {
    const alike = contain(a.quote, b.quote) || overlap(a.quoteTerms, b.quoteTerms) > 0.6
    return alike ? "same" : "changed"
  }
  const gap = Math.max(one.line - lastLine(other.line, other.quote), other.line - lastLine(one.line, one.quote))
  if (gap <= 0) return "same"
  return gap === 1 || cites(a, b) || cites(b, a) ? "related" : "apart"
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
