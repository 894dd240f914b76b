import { contentText } from "../repo/changes.ts"
import { CHECK } from "../schema/own-reports.ts"
import { SEVERITIES, type Severity, worst } from "../schema/severity.ts"
import type { Finding, Run } from "../schema/state.ts"
import type { Snapshot } from "../schema/target.ts"
import { wasLowered } from "./proof.ts"
import { blocks } from "./select.ts"

/** Counts a round's findings that were not rejected. `blocking` includes those that earlier rounds left open. */
export type RoundCounts = { round: number; blocking: number } & Record<Severity, number>

export type Trend = "converging" | "stable" | "diverging"

export function roundCounts(run: Run, ignoredReviewers: readonly string[] = []): RoundCounts[] {
  const unrejected = run.findings.filter((finding) => finding.decision.state !== "rejected")
  return run.rounds.map(({ number, carried }) => {
    const leftOpen = new Set(carried)
    const counts = { round: number, blocking: 0, blocker: 0, major: 0, minor: 0, nit: 0 }
    for (const finding of unrejected) {
      const severity = severityIn(finding, number, ignoredReviewers)
      if (severity) counts[severity] += 1
      const isCarried = leftOpen.has(finding.id) && !wasClearedByCheck(finding, number)
      if ((severity || isCarried) && blocks(run, severity ?? finding.severity, number)) counts.blocking += 1
    }
    return counts
  })
}

function wasClearedByCheck({ decision, decidedIn }: Finding, round: number): boolean {
  return decision.state === "fixed" && decision.by === "engine" && decidedIn === round
}

function severityIn(finding: Finding, round: number, ignoredReviewers: readonly string[]): Severity | undefined {
  const reports = finding.reports.filter(
    (report) => report.round === round && !ignoredReviewers.includes(report.reviewer),
  )
  if (reports.length === 0) return undefined
  const isLowered = finding.demotions > 0 || wasLowered(finding)
  const countsAsLowered = isLowered && finding.reports.every((report) => report.round <= round)
  return countsAsLowered ? finding.severity : worst(reports.map((report) => report.severity))
}

/** The counts of the rounds whose review was not given up. */
export function finishedCounts(run: Run, ignoredReviewers?: readonly string[]): RoundCounts[] {
  return roundCounts(run, ignoredReviewers).filter(({ round }) => !run.rounds[round - 1]?.abandoned)
}

/** The last round's blocking count without the gate's and the user's findings, which do not show that a fix was bad. */
export function blockingByReviewers(run: Run): number | undefined {
  return finishedCounts(run, ["gate", "user"]).at(-1)?.blocking
}

/** The run without the findings that only the built-in checks reported. */
export function withoutChecks(run: Run): Run {
  return { ...run, findings: run.findings.filter(({ reports }) => reports.some(({ reviewer }) => reviewer !== CHECK)) }
}

/**
 * The direction of the blocking count. A rise that comes only from the built-in checks is no trend: their findings cost
 * nothing and are simple to fix, so they do not show that the review gets worse.
 */
export function trendOf(run: Run): Trend | undefined {
  const direction = directionOf(run)
  return direction === "diverging" && directionOf(withoutChecks(run)) !== "diverging" ? undefined : direction
}

function directionOf(run: Run): Trend | undefined {
  const before = finishedCounts(run).at(-2)?.blocking
  const now = blockingByReviewers(run)
  if (before === undefined || now === undefined) return undefined
  if (now === before) return now === 0 ? undefined : "stable"
  return now < before ? "converging" : "diverging"
}

/** The round with the fewest blocking findings, then the fewest in all; the latest among equals. */
export function bestRound(run: Run): number | undefined {
  const total = (counts: RoundCounts): number => SEVERITIES.reduce((sum, severity) => sum + counts[severity], 0)
  return finishedCounts(run).sort((a, b) => a.blocking - b.blocking || total(a) - total(b) || b.round - a.round)[0]
    ?.round
}

function sizeOf(snapshot: Snapshot): number {
  return snapshot.documents.reduce((sum, document) => sum + Buffer.byteLength(document.text), 0)
}

export function originalSize(run: Run): number {
  return sizeOf(run.rounds[0]?.snapshot ?? run.current)
}

/** How much the plan has grown since the first round: 0.08 is +8%. */
export function growth(run: Run): number {
  if (run.target.kind !== "plan") return 0
  const original = originalSize(run)
  return original === 0 ? 0 : sizeOf(run.current) / original - 1
}

/** The bytes that fixes have added since the last draft. What the user or the author writes does not count. */
export function growthByFixes(run: Run): number {
  const drafted = run.writes.findLastIndex(({ purpose }) => purpose === "draft")
  return run.writes
    .slice(drafted + 1)
    .flatMap((write) => write.changes)
    .reduce(
      (sum, { path, before, after }) =>
        sum + Buffer.byteLength(contentText(after, path)) - Buffer.byteLength(contentText(before, path)),
      0,
    )
}

/** What another round is likely to cost: the mean of those so far. Null where the price is unknown. */
export function nextRoundCost(run: Run): number | null {
  return run.usage.costUsd === null ? null : run.spentUsd / Math.max(1, run.rounds.length)
}
