import type { EventOf, Row } from "../schema/events.ts"
import type { Decision, Report } from "../schema/findings.ts"
import { isAtLeast, type Severity, worst } from "../schema/severity.ts"
import type { Finding, Run } from "../schema/state.ts"
import { isVerifying, latestReports, workflowOf } from "../state/select.ts"
import type { Group } from "./grouping.ts"
import { mostSpecific } from "./merge/wording.ts"
import { screen } from "./screening.ts"

/** Each report gets a row of its own; the first keeps the id. */
export function splitRow(run: Run, finding: Finding): EventOf<"merged"> {
  const others = finding.reports.filter((report) => report.id !== finding.lead.id)
  const rows = [finding.lead, ...others].map((report, index): Row => {
    const row = rowOf(run, index === 0 ? finding.id : `F${run.lastId + index}`, { kept: [], joined: [report] })
    if (report.round < run.rounds.length) return { ...row, decision: finding.decision }
    return index === 0 && finding.decision.by === "user" ? { ...row, decision: null } : row
  })
  return { type: "merged", rows, dissolved: [], byUser: true }
}

export function rowOf(run: Run, id: string, group: Group): Row {
  const reports = [...new Map([...group.kept, ...group.joined].map((report) => [report.id, report])).values()]
  const severity = severityOf(run, group)
  const decision = decisionFor(run, group, severity, reports)
  return {
    id,
    reports: reports.map((report) => report.id),
    lead: leadOf(group, reports, decision).id,
    severity,
    decision,
    remembered: group.rejection?.id ?? group.finding?.remembered ?? null,
  }
}

function leadOf({ finding }: Group, reports: readonly Report[], decision: Decision | null): Report {
  // A decision was made on certain words, and they stay for as long as it does.
  if (finding?.pinned && !decision) return finding.lead
  const latest = latestReports(reports)
  return latest.find((report) => report.rule) ?? mostSpecific(latest)
}

function hasReturned(run: Run, finding: Finding): boolean {
  return finding.decision.state === "fixed" && finding.decidedIn < run.rounds.length
}

export function severityOf(run: Run, { finding, joined }: Group): Severity {
  const reported = joined.map((report) => report.severity)
  return worst(finding && !hasReturned(run, finding) ? [finding.severity, ...reported] : reported)
}

function decisionFor(
  run: Run,
  { finding, rejection }: Group,
  severity: Severity,
  reports: readonly Report[],
): Decision | null {
  if (rejection && isAtLeast(rejection.severity, severity)) {
    const why = rejection.note ? `: ${rejection.note}` : ""
    return { state: "rejected", by: "screening", reason: `you rejected it in an earlier run${why}` }
  }
  const screened = screen(run, severity, reports)
  if (screened.state === "accepted" && finding && mayDecay(run, finding, reports)) {
    return { state: "open", by: "screening", reason: "it returned after its fix, so the verifier is asked" }
  }
  // Had this report come a moment sooner, no verifier would have been asked.
  const outweighs = screened.state === "accepted" && finding !== undefined && wasRejectedEarly(run, finding)
  if (finding && !outweighs && keepsDecision(run, finding, severity)) return null
  const wasWeighed =
    finding?.decision.state === "open" && finding.verification !== null && severity === finding.severity
  // More of the same doubt is no reason to ask the verifier again, nor to overrule the user's wish for it.
  if (wasWeighed && (screened.state === "open" || (isVerifying(finding) && finding.decision.by === "user"))) return null
  return screened
}

/** What a built-in check finds is a fact, and facts do not decay. */
function mayDecay(run: Run, finding: Finding, reports: readonly Report[]): boolean {
  if (!workflowOf(run).decays || !run.settings.hasModel || latestReports(reports).some(({ rule }) => rule)) return false
  return finding.hasUndecidedReturn || hasReturned(run, finding)
}

function wasRejectedEarly(run: Run, { decision, decidedIn, verification }: Finding): boolean {
  const isUnasked = decision.by === "verifier" && verification?.byUser === false
  return isUnasked && decision.state === "rejected" && decidedIn === run.rounds.length
}

function keepsDecision(run: Run, finding: Finding, severity: Severity): boolean {
  const { state, by } = finding.decision
  const hasRisen = severity !== finding.severity
  if (state === "accepted") return true
  if (state === "fixed") return !hasReturned(run, finding) && by !== "engine"
  if (state === "rejected") return !hasRisen && (by !== "screening" || finding.remembered !== null)
  return state === "skipped" && by === "user" && !hasRisen
}
