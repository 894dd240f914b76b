import type { Decision, Report } from "../schema/findings.ts"
import { isFromAgent } from "../schema/own-reports.ts"
import type { Severity } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"
import { assumedBy, isPreexisting } from "../state/proof.ts"
import {
  blocks,
  evidenceStatus,
  hasAdapted,
  lacksProof,
  latestReports,
  reportStatus,
  workflowOf,
} from "../state/select.ts"

/** These checks interpret prose and can be wrong, so their findings are not accepted outright if there is a model. */
const DOUBTFUL_RULES = ["missing-path", "missing-script"]

/** Whether a built-in check made the report, and no model needs to judge it. */
export function isCertain(run: Run, { rule }: Report): boolean {
  return rule !== null && !(run.settings.hasModel && DOUBTFUL_RULES.includes(rule))
}

export function isIgnoredSeverity(run: Run, severity: Severity): boolean {
  return severity === "nit" || (severity === "minor" && hasAdapted(run, "ignore-minors"))
}

function isProved(report: Report): boolean {
  return report.confidence === "high" && reportStatus(report) === "holds"
}

/**
 * Whether one reviewer says that a finding blocks, while another, whose evidence holds, says that it does not. A finding
 * takes its highest severity, so without this each added reviewer could only make a needless block more likely.
 */
export function isDisputed(run: Run, allReports: readonly Report[]): boolean {
  const reports = latestReports(allReports).filter(isFromAgent)
  const blockers = reports.filter(({ severity }) => blocks(run, severity)).map(({ reviewer }) => reviewer)
  return (
    blockers.length > 0 &&
    reports.some((report) => !blockers.includes(report.reviewer) && reportStatus(report) === "holds")
  )
}

/**
 * Makes the automatic first decision on a finding: the first rule that fits decides. The caller has already handled
 * repeats of a remembered rejection.
 */
export function screen(run: Run, severity: Severity, allReports: readonly Report[]): Decision {
  const decide = (state: Decision["state"], reason: string): Decision => ({ state, by: "screening", reason })
  const reports = latestReports(allReports)
  const isBroken = evidenceStatus(reports) === "broken"

  if (severity !== "nit" && lacksProof(run, reports)) return decide("open", "it has no evidence that holds")
  // In a go or no-go workflow an open major finding is a condition of the pass, so faulty evidence must not reject it.
  const mayVanish = !blocks(run, severity) && !(workflowOf(run).givesGo && severity === "major")
  if (isBroken && mayVanish) return decide("rejected", "its evidence does not hold")
  if (isIgnoredSeverity(run, severity))
    return decide("skipped", severity === "nit" ? "a nit" : "minor findings are ignored")
  if (isPreexisting(reports)) {
    return decide(blocks(run, severity) ? "skipped" : "open", "it was there before this work, so it does not block")
  }
  if (reports.some((report) => isCertain(run, report))) return decide("accepted", "a built-in check found it")

  if (assumedBy(reports).length > 0) return decide("open", "it rests on a fact that no one has checked")
  if (isDisputed(run, reports)) return decide("open", "the reviewers differ on whether it blocks")
  const byAgents = reports.filter(isFromAgent)
  const reviewers = new Set(byAgents.map((report) => report.reviewer)).size
  if (reviewers >= 2 && byAgents.some((report) => report.quoteStanding === "holds")) {
    return decide("accepted", `${reviewers} reviewers agree`)
  }
  if (byAgents.some(isProved)) return decide("accepted", "high confidence, and its evidence holds")
  if (byAgents.length === 0) return decide("open", "a built-in check found it, but the plan may mean it")
  return decide("open", isBroken ? "its evidence does not hold" : "only one reviewer reported it, without proof")
}
