import type { Answer, Tier } from "../schema/answer.ts"
import type { ModelSize } from "../schema/backend.ts"
import type { ReviewerSlot } from "../schema/events.ts"
import type { Claim } from "../schema/findings.ts"
import type { Severity } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"
import type { Depth, Snapshot } from "../schema/target.ts"

/** Describes one way of reviewing. All workflows run the same loop, and differ only in these values. */
export interface Workflow {
  reviewers(depth: Depth, run: Run): string[]
  /** The reviewers that take part even if `--reviewers` leaves them out. */
  required?(run: Run): string[]
  /** Returns a reviewer's slots. By default a reviewer has one slot with no brief. */
  slotsOf?(role: string, run: Run, roles: readonly string[]): ReviewerSlot[] | undefined
  /** Returns the problems that an answer mentions but did not submit as findings. */
  impliedFindings?(role: string, answer: Answer, snapshot: Snapshot): Claim[]
  /** The mildest severity that blocks. */
  blocksAt: Severity
  maxRounds: number | null
  /**
   * Whether the gate runs: a last review of the whole target and its history, once the reviewers first find nothing
   * blocking.
   */
  gate: boolean
  /** `fix-review` runs beside the full review after a fix. */
  reviewsFixes: boolean
  /** Reviewers are not asked to go over the work in several passes in the first round, which makes them cheaper. */
  looksOnce?: boolean
  /** The run never waits for the user, even in the TUI. A finding that the verifier cannot decide is fixed. */
  unattended?: boolean
  /** A finding that returns after its fix drops a level, unless the verifier confirms it. */
  decays?: boolean
  /** When the review does not converge, the run relaxes its rules or restores its best round instead of pausing. */
  adapts?: boolean
  /** The models and the round limit for each tier. A classifier chooses the tier. */
  tiers?: Record<Tier, { writer: ModelSize; reviewer: ModelSize; maxRounds: number }>
  /** All of its agents run commands and search the web. Without a sandbox, the user is asked about each command. */
  probes?: boolean
  /** A finding without evidence that holds is unverifiable, and screening never accepts it. */
  demandsProof?: boolean
  /** Agents are given the files that define success; without them, a plan that names no check gets a reminder. */
  definesSuccess?: boolean
  /** What the user writes into the plan during the run becomes a blocker. */
  userEditsBlock?: boolean
  /** The run ends in GO, CONDITIONAL GO (open major findings are the conditions) or NO-GO (a redraft is offered). */
  givesGo?: boolean
  /** Findings in different files go to different fixers. */
  fixesInParallel?: boolean
  /** The prompt file of each role whose file is not named after it. */
  prompts?: Record<string, string>
}
