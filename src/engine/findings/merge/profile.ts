import type { Report } from "../../schema/findings.ts"
import { type ReportBody, withoutBoilerplate } from "./boilerplate.ts"
import { type ReportSubject, reportSubject } from "./subject.ts"
import { bare, type Token, terms, tokens } from "./terms.ts"

/** A report, read once for all its comparisons. */
export type ReportProfile = {
  report: Report
  /** TF-IDF weights, of length one. */
  weights: Map<string, number>
  subject: ReportSubject
  /** Whether it gives a scenario of its own, and not only a title and a problem. */
  isFull: boolean
  /** The quote without case, spacing and punctuation. It is empty unless the quote is in the file. */
  quote: string
  quoteTerms: Set<string>
  passage: Passage
}

/** The reviewed text around a report's quote. `lineNow` is the quote's line in the latest text, if it is still there. */
export type Passage = { text: string; lineNow: number | null }
export type PassageOf = (report: Report) => Passage
export const NO_PASSAGE: Passage = { text: "", lineNow: null }

/** Rarity is counted as if this many unrelated findings were there too: a small round says little about it. */
const UNSEEN_FINDINGS = 10
/** The weight of the words that a report repeats from its passage. Unrelated reports on one passage share them. */
const PASSAGE_WEIGHT = 0.3
const DETAIL_WEIGHT = 0.5

export function profiles(reports: readonly Report[], passageOf: PassageOf = () => NO_PASSAGE): ReportProfile[] {
  const all = withoutBoilerplate(reports).map(({ report, body }) => read(report, body, passageOf(report)))
  const nearbyTerms = new Map<string, Set<string>>()
  const holders = new Map<string, number>()
  for (const { weights } of all) for (const term of weights.keys()) holders.set(term, (holders.get(term) ?? 0) + 1)
  for (const { weights, quoteTerms, passage } of all) {
    const nearby = nearbyTerms.get(passage.text) ?? new Set(terms(passage.text))
    nearbyTerms.set(passage.text, nearby)
    let squares = 0
    for (const [term, count] of weights) {
      // A term must be in two reports to match at all, so a term in two counts as the rarest.
      const rarity = Math.log(1 + (all.length + UNSEEN_FINDINGS) / Math.max(2, holders.get(term) ?? 0))
      const weight = Math.sqrt(count) * rarity * (quoteTerms.has(term) || nearby.has(term) ? PASSAGE_WEIGHT : 1)
      weights.set(term, weight)
      squares += weight ** 2
    }
    for (const [term, weight] of weights) weights.set(term, weight / Math.sqrt(squares))
  }
  return all
}

export function cosine(a: ReportProfile, b: ReportProfile): number {
  let sum = 0
  for (const [term, weight] of a.weights) sum += weight * (b.weights.get(term) ?? 0)
  return sum
}

/** The share of a report's title, by weight, that another report uses anywhere. */
export function titleCoverage({ subject, weights }: ReportProfile, other: ReportProfile): number {
  let [covered, whole] = [0, 0]
  for (const term of subject.titleTerms) {
    const square = (weights.get(term) ?? 0) ** 2
    whole += square
    if (other.weights.has(term)) covered += square
  }
  return covered && covered / whole
}

/** Builds a profile whose weights are plain counts. `profiles` turns them into TF-IDF weights. */
function read(report: Report, body: ReportBody, passage: Passage): ReportProfile {
  const title = tokens(wholeTitle(report))
  const problem = tokens(body.problem)
  const quoteTerms = new Set(terms(report.quote))
  const weights = new Map<string, number>()
  const count = (text: Token[], weight: number): void => {
    for (const term of text.flatMap((token) => token.terms)) weights.set(term, (weights.get(term) ?? 0) + weight)
  }
  count(title, 1)
  count(problem, 1)
  count(tokens(`${body.scenario} ${body.fix}`), DETAIL_WEIGHT)
  const quote = report.quoteStanding === "holds" ? bare(report.quote) : ""
  const isFull = bare(body.scenario) !== ""
  return { report, weights, subject: reportSubject(title, problem, quoteTerms), isFull, quote, quoteTerms, passage }
}

/** Completes the last word of a title that was cut from the start of the problem. */
function wholeTitle({ title, problem }: Report): string {
  const start = title.replace(/(…|\.\.\.)$/, "")
  return problem.startsWith(start) ? start + (problem.slice(start.length).match(/^[\w./-]+/)?.[0] ?? "") : title
}
