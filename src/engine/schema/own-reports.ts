import type { CheckFinding, Report } from "./findings.ts"

export const CHECK = "check"
const USER = "user"

type ReportText = Pick<Report, "severity" | "title" | "problem" | "path" | "line" | "quote">

function ownReport(id: string, reviewer: string, round: number, text: ReportText): Report {
  return {
    id,
    reviewer,
    round,
    scenario: "",
    fix: "",
    category: "",
    confidence: "high",
    quoteStanding: text.quote === "" ? "none" : "holds",
    evidence: [],
    inLastFix: false,
    rule: null,
    subject: null,
    ...text,
  }
}

/** Identifies a built-in check's finding from round to round, by its rule, file and subject. */
export function identityOf({ rule, path, subject }: Pick<Report, "rule" | "path" | "subject">): string {
  return `${rule}/${path}/${subject}`
}

export function checkReport(found: CheckFinding, round: number): Report {
  return { ...ownReport(`r${round}/${CHECK}/${identityOf(found)}`, CHECK, round, found), ...found }
}

export function userReport(findingId: string, round: number, text: ReportText): Report {
  return ownReport(`r${round}/${USER}/${findingId}`, USER, round, text)
}

export function isFromAgent(report: Report): boolean {
  return report.reviewer !== CHECK && report.reviewer !== USER
}

export function isFromUser(report: Report): boolean {
  return report.reviewer === USER
}

export const NOTE_CATEGORY = "your note in the plan"

/** Whether a finding was made from text that the user wrote into the plan during the run. */
export function isNote({ reports }: { reports: readonly Report[] }): boolean {
  return reports.some(({ reviewer, category }) => reviewer === USER && category === NOTE_CATEGORY)
}
