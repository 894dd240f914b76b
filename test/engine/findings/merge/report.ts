import type { Report } from "../../../../src/engine/schema/findings.ts"

/** A report with the boilerplate of a lazy reviewer wherever `fields` is silent. */
export function report(fields: Partial<Report> & { title: string }): Report {
  const problem = fields.problem ?? fields.title
  return {
    id: "",
    reviewer: "structural",
    round: 1,
    severity: "major",
    confidence: "medium",
    category: "",
    problem,
    scenario: problem,
    fix: "Change the text.",
    path: "plan.md",
    line: null,
    quote: "",
    quoteStanding: fields.quote ? "holds" : "none",
    evidence: [],
    inLastFix: false,
    rule: null,
    subject: null,
    ...fields,
  }
}
