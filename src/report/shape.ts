import type { Condition } from "../engine/rules/conditions.ts"
import type { Status } from "../engine/rules/outcome.ts"
import type { Question, Tier } from "../engine/schema/answer.ts"
import type { PauseReason } from "../engine/schema/events.ts"
import type { Basis, Claim, Decision, EvidenceStatus, FindingState, Verdict } from "../engine/schema/findings.ts"
import type { Severity } from "../engine/schema/severity.ts"
import type { Depth } from "../engine/schema/target.ts"
import type { Reproduction } from "../engine/state/proof.ts"
import type { SimilarFinding } from "../engine/state/similar.ts"
import type { RoundCounts, Trend } from "../engine/state/trend.ts"
import type { ReportedTarget } from "./target.ts"

/** The JSON report, from which the other formats are rendered. Scripts rely on it, so fields may only be added. */
export interface ReviewReport {
  version: 1
  /** Null for `check`, which stores no run. */
  run: string | null
  status: Status
  reason: string
  target: ReportedTarget
  workflow: string | null
  /** Null except in the `debate` workflow. */
  verdict: "GO" | "CONDITIONAL GO" | "NO-GO" | null
  tier: Tier | null
  /** Where `implement` put the code. */
  worktree: string | null
  depth: Depth | null
  depth_reason: string | null
  rounds: Omit<RoundCounts, "blocking">[]
  /** The number of blocking findings in each round that was finished. */
  trend: { direction: Trend | null; blocking: number[]; note: string | null }
  findings: ReportedFinding[]
  questions: Question[]
  questions_file: string | null
  conditions: Condition[]
  caveats: string[]
  pause: { reason: PauseReason; advice: string; next_round_cost_usd: number | null } | null
  next: SuggestedCommand[]
  elapsed_ms: number
  usage: {
    input_tokens: number
    cache_read_tokens: number
    cache_write_tokens: number
    output_tokens: number
    cost_usd: number | null
  }
}

export interface SuggestedCommand {
  why: string
  command: string
}

type FindingText = Pick<Claim, "severity" | "title" | "problem" | "scenario" | "fix" | "path" | "line" | "quote">

export interface ReportedFinding extends FindingText {
  id: string
  state: FindingState
  evidence: EvidenceStatus
  basis: Basis
  /** The facts that no one has checked. */
  assumes: string[]
  reproduction: Reproduction | null
  /** The defect is older than the work under review. */
  preexisting: boolean
  /** What the verifier cited. */
  verifier_evidence: Verdict["evidence"]
  rule: string | null
  subject: string | null
  blocking: boolean
  /** True in the `debate` workflow if none of the finding's evidence holds. */
  unverifiable: boolean
  effort: string | null
  decision: Omit<Decision, "state">
  /** The rounds whose table lists this finding. */
  rounds: number[]
  demoted_from: Severity | null
  returned: boolean
  /** The earlier finding that it resembles, without plainly being the same. */
  similar: SimilarFinding | null
  in_last_fix: boolean
  outside_diff: boolean
  note: string
  reports: OriginalReport[]
}

/** A finding as one reviewer reported it, before duplicates were merged. */
export interface OriginalReport extends FindingText {
  reviewer: string
  round: number
  category: string
  /** The reviewer's reasons for the severity. It may be empty. */
  impact: string
  confidence: Claim["confidence"]
  evidence: (Claim["evidence"][number] & { holds: boolean; line: number | null })[]
}

export function findingText({ severity, title, path, line, problem, scenario, fix, quote }: FindingText): FindingText {
  return { severity, title, path, line, problem, scenario, fix, quote }
}
