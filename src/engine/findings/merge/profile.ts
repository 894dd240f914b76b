import type { Report } from "../schema.ts"
import { type Body, withoutBoilerplate } from "./boilerplate.ts"
import { bare, names, terms } from "./terms.ts"

/** A report, read once for all its comparisons. */
export type Profile = {
  report: Report
  /** TF-IDF weights, of length one. */
  weights: Map<string, number>
  titleTerms: Set<string>
  titleNames: Set<string>
  /** Every term and name in the title, the body and the quote. */
  mentions: Set<string>
  /** Bare; empty unless the quote is in the file. */
  quote: string
  quoteTerms: Set<string>
}

/** Rarity is counted as if this many unrelated findings were there too, or a small round's shared words would weigh nothing. */
const UNSEEN_FINDINGS = 10
/** Different issues in one passage both repeat its words. */
const QUOTED_WEIGHT = 0.6
const DETAIL_WEIGHT = 0.5

export function profiles(reports: readonly Report[]): Profile[] {
  const bodyOf = withoutBoilerplate(reports)
  const all = reports.map((report) => read(report, bodyOf(report)))
  const holders = new Map<string, number>()
  for (const { weights } of all) for (const term of weights.keys()) holders.set(term, (holders.get(term) ?? 0) + 1)
  for (const { weights, quoteTerms } of all) {
    let squares = 0
    for (const [term, count] of weights) {
      const rarity = Math.log(1 + (all.length + UNSEEN_FINDINGS) / Math.max(2, holders.get(term) ?? 0))
      const weight = count ** 0.5 * rarity * (quoteTerms.has(term) ? QUOTED_WEIGHT : 1)
      weights.set(term, weight)
      squares += weight ** 2
    }
    for (const [term, weight] of weights) weights.set(term, weight / Math.sqrt(squares))
  }
  return all
}

export function cosine(a: Profile, b: Profile): number {
  let sum = 0
  for (const [term, weight] of a.weights) sum += weight * (b.weights.get(term) ?? 0)
  return sum
}

/** The weights are still plain counts here. */
function read(report: Report, { problem, detail }: Body): Profile {
  const titleTerms = terms(report.title)
  const quoteTerms = new Set(terms(report.quote))
  const titleIsCut = report.problem.startsWith(report.title.replace(/(…|\.\.\.)$/, "")) && problem !== ""
  const weights = new Map<string, number>()
  const count = (found: string[], weight: number): void => {
    for (const term of found) weights.set(term, (weights.get(term) ?? 0) + weight)
  }
  count(titleIsCut ? [] : titleTerms, 1)
  count(terms(problem), 1)
  count(terms(detail), DETAIL_WEIGHT)
  const allNames = names([report.title, problem, report.quote].join("\n"))
  return {
    report,
    weights,
    titleTerms: new Set(titleTerms),
    titleNames: new Set(names(report.title)),
    mentions: new Set([...weights.keys(), ...quoteTerms, ...allNames]),
    quote: report.quoteStanding === "holds" ? bare(report.quote) : "",
    quoteTerms,
  }
}
