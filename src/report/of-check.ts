import { describeOpen, type Outcome } from "../engine/rules/outcome.ts"
import type { CheckFinding } from "../engine/schema/findings.ts"
import { identityOf } from "../engine/schema/own-reports.ts"
import type { Rejection } from "../engine/schema/rejections.ts"
import { isAtLeast } from "../engine/schema/severity.ts"
import type { PlanRef, Target } from "../engine/schema/target.ts"
import { plan } from "../engine/workflows/plan.ts"
import { findingText, type ReportedFinding, type ReviewReport } from "./shape.ts"

/** Runs the built-in checks, and reports them in the shape of a run of one round. */
export async function reportOfCheck(
  ref: PlanRef,
  target: Target,
  rejections: readonly Rejection[] = [],
): Promise<ReviewReport> {
  const started = performance.now()
  const snapshot = await target.read()
  const findings = (await target.check(snapshot)).map(reported).map((finding): ReportedFinding => {
    const rejection = rejections.find(({ reports }) => reports.some((one) => identityOf(one) === identityOf(finding)))
    const reason = `a record in the repository rejects it${rejection?.note && `: ${rejection.note}`}`
    return rejection
      ? { ...finding, state: "rejected", blocking: false, decision: { by: "screening", reason } }
      : finding
  })
  const blocking = findings.filter((finding) => finding.blocking)
  const outcome: Outcome =
    blocking.length > 0
      ? { status: "blocked", reason: describeOpen(blocking) }
      : { status: "clean", reason: "The built-in checks found nothing blocking" }
  const counts = { round: 1, blocker: 0, major: 0, minor: 0, nit: 0 }
  for (const { severity, state } of findings) if (state !== "rejected") counts[severity] += 1
  const { depth, reason } = await target.depth(snapshot)
  return {
    version: 1,
    run: null,
    ...outcome,
    target: { ...ref, sha256: snapshot.sha256 },
    workflow: null,
    verdict: null,
    tier: null,
    worktree: null,
    depth,
    depth_reason: reason,
    rounds: [counts],
    trend: { direction: null, blocking: [blocking.length], note: null },
    findings,
    questions: [],
    questions_file: null,
    conditions: [],
    caveats: [],
    pause: null,
    next: [],
    elapsed_ms: Math.round(performance.now() - started),
    usage: { input_tokens: 0, cache_read_tokens: 0, cache_write_tokens: 0, output_tokens: 0, cost_usd: 0 },
  }
}

function reported(found: CheckFinding, index: number): ReportedFinding {
  const words = findingText({ ...found, scenario: "" })
  return {
    id: `F${index + 1}`,
    ...words,
    state: "accepted",
    evidence: "holds",
    basis: "read",
    assumes: [],
    reproduction: null,
    preexisting: false,
    verifier_evidence: [],
    rule: found.rule,
    subject: found.subject,
    blocking: isAtLeast(found.severity, plan.blocksAt),
    unverifiable: false,
    effort: null,
    decision: { by: "screening", reason: "a built-in check found it" },
    rounds: [1],
    demoted_from: null,
    returned: false,
    similar: null,
    in_last_fix: false,
    outside_diff: false,
    note: "",
    reports: [
      { reviewer: "check", round: 1, ...words, category: found.rule, impact: "", confidence: "high", evidence: [] },
    ],
  }
}
