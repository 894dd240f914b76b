import type { Report } from "../../schema/findings.ts"
import { tokens } from "./terms.ts"

/** The most distinct terms that count towards being specific. A report with more is only longer. */
const ENOUGH_TERMS = 60
const NAME_WORTH = 3

/** The report whose wording a merged row shows: the best grounded, then the most concrete, then the first. */
export function mostSpecific(reports: readonly Report[]): Report {
  return reports.reduce((best, report) =>
    (grounding(report) - grounding(best) || concreteness(report) - concreteness(best)) > 0 ? report : best,
  )
}

/** Scores how well a report is backed up. A quote that holds counts most, since the finding is shown beside it. */
function grounding({ quoteStanding, evidence }: Report): number {
  const quoted = { holds: 3, none: 0, broken: -3 }[quoteStanding]
  if (evidence.length === 0) return quoted
  return quoted + (evidence.every(({ holds }) => holds) ? 1 : -1)
}

function concreteness({ title, problem, scenario, fix }: Report): number {
  const all = tokens([title, problem, scenario, fix].join("\n"))
  const terms = new Set(all.flatMap((token) => token.terms))
  const names = new Set(all.filter((token) => token.isName).map((token) => token.text))
  return Math.min(ENOUGH_TERMS, terms.size) + NAME_WORTH * names.size
}
