import { reviewKey } from "../schema/call-keys.ts"
import type { Adaptation } from "../schema/events.ts"
import type { CheckedEvidence, EvidenceStatus, Report } from "../schema/findings.ts"
import { isFromAgent } from "../schema/own-reports.ts"
import { isAtLeast, SEVERITIES, type Severity } from "../schema/severity.ts"
import type { Finding, Fix, Round, Run } from "../schema/state.ts"
import type { Snapshot } from "../schema/target.ts"
import { workflowNamed } from "../workflows/index.ts"
import type { Workflow } from "../workflows/workflow.ts"
import { tierRow } from "./tiers.ts"

export function workflowOf(run: Run): Workflow {
  return workflowNamed(run.settings.workflow, run.target.kind)
}

/** Whether the run waits for a person at triage and before it writes. */
export function asksUser(run: Run): boolean {
  return run.settings.interactive && !workflowOf(run).unattended
}

export function hasAdapted(run: Run, kind: Adaptation["kind"]): boolean {
  return run.adaptations.some((adaptation) => adaptation.kind === kind)
}

export function mayEdit(run: Pick<Run, "settings">): boolean {
  return (run.settings.fix || run.settings.interactive) && run.settings.readOnly === null
}

/** The plan's main document, which may have yet to be written. Empty for code. */
export function planPath({ target, current }: Run): string {
  return target.kind === "plan" ? (current.documents[0]?.path ?? target.path) : ""
}

export function lastRound(run: Run): Round | undefined {
  return run.rounds.at(-1)
}

export function activeFix(run: Run): Fix | undefined {
  const fix = lastRound(run)?.fixes.at(-1)
  return fix?.end === null ? fix : undefined
}

/** The number of the last round that may run; null without a limit. */
export function roundLimit(run: Run): number | null {
  const { maxRounds, roundCap } = run.settings
  const usual = tierRow(run)?.maxRounds ?? workflowOf(run).maxRounds
  const limit = maxRounds ?? (roundCap === null ? usual : Math.min(roundCap, usual ?? roundCap))
  return limit === null ? null : limit + run.rounds.filter((round) => round.abandoned).length
}

export function isReviewed(run: Run, round: Round): boolean {
  return round.slots.every((slot) => reviewKey(round, slot.name) in run.answers)
}

/** Whether two snapshots have the same content, spec and supporting documents. Older logs record only the first. */
export function isSameVersion(a: Snapshot, b: Snapshot): boolean {
  const agree = (field: "specSha256" | "supportSha256"): boolean => !a[field] || !b[field] || a[field] === b[field]
  return a.sha256 === b.sha256 && agree("specSha256") && agree("supportSha256")
}

/** Whether the target has changed, or a finding was fixed by hand, since this round's reviewers read it. */
export function needsReview(run: Run, round: Round): boolean {
  const isDoneByHand = ({ decision, decidedIn }: Finding): boolean =>
    decision.state === "fixed" && decision.by === "user" && decidedIn === round.number
  return round.owesReview || !isSameVersion(round.snapshot, run.current) || run.findings.some(isDoneByHand)
}

/** Whether a severity blocks a pass: now, or under the rules that held in an earlier `round`. */
export function blocks(run: Run, severity: Severity, round = Infinity): boolean {
  const isLenient = run.adaptations.some((step) => step.kind === "ignore-minors" && step.round < round)
  return isAtLeast(severity, isLenient ? "major" : workflowOf(run).blocksAt)
}

export function isUnresolved(finding: Finding): boolean {
  return finding.decision.state === "open" || finding.decision.state === "accepted"
}

export function isBlocking(run: Run, finding: Finding): boolean {
  return isUnresolved(finding) && blocks(run, finding.severity)
}

export function blockingFindings(run: Run): Finding[] {
  const blocking = SEVERITIES.filter((severity) => blocks(run, severity))
  return run.findings.filter((finding) => blocking.includes(finding.severity) && isUnresolved(finding))
}

export function isVerifying(finding: Finding): boolean {
  return finding.decision.state === "open" && finding.verification?.verdict === null
}

export function findingById(run: Run, id: string): Finding | undefined {
  return run.findings.find((finding) => finding.id === id)
}

export function findingsById(run: Run, ids: readonly string[]): Finding[] {
  const wanted = new Set(ids)
  return run.findings.filter((finding) => wanted.has(finding.id))
}

export function firstRoundOf(finding: Finding): number {
  return Math.min(...finding.reports.map((report) => report.round))
}

export function latestReports(reports: readonly Report[]): Report[] {
  const latest = Math.max(...reports.map((report) => report.round))
  return reports.filter((report) => report.round === latest)
}

export function reviewersOf(finding: Finding): string[] {
  return [...new Set([finding.lead, ...latestReports(finding.reports)].map((report) => report.reviewer))]
}

/** The findings in a round's table: those reported or decided in it and, in the last round, all unresolved ones. */
export function findingsOfRound(run: Run, round: number): Finding[] {
  const isLast = round === run.rounds.length
  return run.findings.filter(
    (finding) =>
      finding.reports.some((report) => report.round === round) ||
      finding.decidedIn === round ||
      (isLast && isUnresolved(finding)),
  )
}

export function reportStatus(report: Report): EvidenceStatus {
  if (report.quoteStanding === "broken" || report.evidence.some((piece) => !piece.holds)) return "broken"
  return report.evidence.length > 0 || report.rule ? "holds" : "none"
}

/** The best evidence status among the latest reports: one reviewer's bad evidence does not discredit another's. */
export function evidenceStatus(reports: readonly Report[]): EvidenceStatus {
  const statuses = latestReports(reports).map(reportStatus)
  return (["holds", "none"] as const).find((status) => statuses.includes(status)) ?? "broken"
}

/** Whether the workflow demands proof, only agents made these reports, and none of the latest has proof. */
export function lacksProof(run: Run, reports: readonly Report[]): boolean {
  if (!workflowOf(run).demandsProof || !reports.every(isFromAgent)) return false
  return !latestReports(reports).some(({ evidence }) => evidence.some(isProof))
}

/** Whether evidence counts as proof. A file needs a quote, but a command's empty output can prove something. */
function isProof({ kind, quote, holds }: CheckedEvidence): boolean {
  return holds && (kind !== "file" || quote.trim() !== "")
}
