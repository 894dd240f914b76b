import { recommendation, whyStable } from "../engine/rules/advice.ts"
import { caveatsOf, conditionsOf } from "../engine/rules/conditions.ts"
import { promptOf } from "../engine/rules/next-steps.ts"
import { goVerdictOf, outcomeOf } from "../engine/rules/outcome.ts"
import { worst } from "../engine/schema/severity.ts"
import type { Finding, Run } from "../engine/schema/state.ts"
import { assumptionsOf, basisOf, isPreexisting, reproductionOf, wasLowered } from "../engine/state/proof.ts"
import { waitingQuestions } from "../engine/state/questions.ts"
import { evidenceStatus, findingsOfRound, isBlocking, lacksProof, lastRound } from "../engine/state/select.ts"
import { similarTo } from "../engine/state/similar.ts"
import { tierOf } from "../engine/state/tiers.ts"
import { finishedCounts, nextRoundCost, roundCounts, trendOf } from "../engine/state/trend.ts"
import { findingText, type ReportedFinding, type ReviewReport } from "./shape.ts"
import { suggestedCommands } from "./suggested-commands.ts"
import { reportedTarget } from "./target.ts"

/** Builds a run's report. `cwd` is the folder in which the user would type the suggested commands. */
export function reportOfRun(run: Run, cwd: string, questionsFile: string | null = null): ReviewReport {
  const tables = run.rounds.map(({ number }) => ({ number, rows: new Set(findingsOfRound(run, number)) }))
  const roundsOf = (finding: Finding): number[] =>
    tables.flatMap(({ number, rows }) => (rows.has(finding) ? number : []))
  const direction = trendOf(run) ?? null
  const { input, cacheRead, cacheWrite, output, costUsd } = run.usage
  return {
    version: 1,
    run: run.id,
    ...outcomeOf(run),
    target: reportedTarget(run),
    workflow: run.settings.workflow,
    verdict: goVerdictOf(run) ?? null,
    tier: tierOf(run) ?? null,
    worktree: run.root === run.origin ? null : run.root,
    depth: lastRound(run)?.depth ?? null,
    depth_reason: lastRound(run)?.depthReason ?? null,
    rounds: roundCounts(run).map(({ blocking: _, ...counts }) => counts),
    trend: {
      direction,
      blocking: finishedCounts(run).map((counts) => counts.blocking),
      note: direction === "stable" ? whyStable(run) : null,
    },
    findings: run.findings.map((finding) => reported(run, finding, roundsOf(finding))),
    questions: waitingQuestions(run),
    questions_file: questionsFile,
    conditions: conditionsOf(run),
    caveats: caveatsOf(run),
    pause: pauseOf(run),
    next: suggestedCommands(run, cwd),
    elapsed_ms: run.elapsedMs,
    usage: {
      input_tokens: input,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
      output_tokens: output,
      cost_usd: costUsd,
    },
  }
}

function pauseOf(run: Run): ReviewReport["pause"] {
  const prompt = promptOf(run)
  if (prompt?.kind !== "pause") return null
  return { reason: prompt.reason, advice: recommendation(run, prompt.reason), next_round_cost_usd: nextRoundCost(run) }
}

function reported(run: Run, finding: Finding, rounds: number[]): ReportedFinding {
  const { state, ...decision } = finding.decision
  const check = finding.reports.findLast((report) => report.rule)
  return {
    id: finding.id,
    ...findingText(finding.lead),
    severity: finding.severity,
    state,
    evidence: evidenceStatus(finding.reports),
    basis: basisOf(run, finding),
    assumes: assumptionsOf(finding),
    reproduction: reproductionOf(run, finding),
    preexisting: isPreexisting(finding.reports),
    verifier_evidence: finding.verification?.verdict?.evidence ?? [],
    rule: check?.rule ?? null,
    subject: check?.subject ?? null,
    blocking: isBlocking(run, finding),
    unverifiable: lacksProof(run, finding.reports),
    effort: finding.lead.effort || null,
    decision,
    rounds,
    demoted_from:
      finding.demotions > 0 || wasLowered(finding) ? worst(finding.reports.map((report) => report.severity)) : null,
    returned: finding.returned,
    similar: similarTo(run, finding),
    in_last_fix: finding.lead.inLastFix,
    outside_diff: finding.lead.outsideDiff ?? false,
    note: finding.note,
    reports: finding.reports.map((report) => {
      const { reviewer, round, category, impact = "", confidence, evidence } = report
      return { reviewer, round, ...findingText(report), category, impact, confidence, evidence }
    }),
  }
}
