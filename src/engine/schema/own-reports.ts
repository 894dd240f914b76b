import type { CheckFinding, Report } from "./findings.ts"

export const CHECK = "check"
const USER = "user"

type Words = Pick<Report, "severity" | "title" | "problem" | "path" | "line" | "quote">

function ownReport(id: string, reviewer: string, round: number, words: Words): Report {
  return {
    id,
    reviewer,
    round,
    scenario: "",
    fix: "",
    category: "",
    confidence: "high",
    quoteStanding: words.quote === "" ? "none" : "holds",
    evidence: [],
    inLastFix: false,
    rule: null,
    subject: null,
    ...words,
  }
}

/** A built-in finding is the same one for as long as its rule, file and subject are. */
export function identityOf({ rule, path, subject }: Pick<Report, "rule" | "path" | "subject">): string {
  return `${rule}/${path}/${subject}`
}

export function checkReport(found: CheckFinding, round: number): Report {
  return { ...ownReport(`r${round}/${CHECK}/${identityOf(found)}`, CHECK, round, found), ...found }
}

export function userReport(findingId: string, round: number, words: Words): Report {
  return ownReport(`r${round}/${USER}/${findingId}`, USER, round, words)
}

export function isFromAgent(report: Report): boolean {
  return report.reviewer !== CHECK && report.reviewer !== USER
}

export const NOTE_CATEGORY = "your note in the plan"

/** Made of what the user wrote into the plan. */
export function isNote({ reports }: { reports: readonly Report[] }): boolean {
  return reports.some(({ reviewer, category }) => reviewer === USER && category === NOTE_CATEGORY)
}
