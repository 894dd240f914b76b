import type { Answer, Tier } from "../schema/answer.ts"
import type { ModelFamily } from "../schema/backend.ts"
import type { ReviewerSlot } from "../schema/events.ts"
import type { Claim } from "../schema/findings.ts"
import type { Severity } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"
import type { Depth, Snapshot } from "../schema/target.ts"

/** What sets one way of reviewing apart. The loop is the same for all. */
export interface Workflow {
  reviewers(depth: Depth, run: Run): string[]
  /** Those that take part even if `--reviewers` leaves them out. */
  required?(run: Run): string[]
  /** The seats that a reviewer takes, where that is not one slot with no brief. */
  slotsOf?(role: string, run: Run, roles: readonly string[]): ReviewerSlot[] | undefined
  /** Defects that an answer admits to and did not file. */
  impliedFindings?(role: string, answer: Answer, snapshot: Snapshot): Claim[]
  /** The mildest severity that blocks. */
  blocksAt: Severity
  maxRounds: number | null
  /** One last look at the whole, with the history, when the reviewers are first clean. */
  gate: boolean
  /** `fix-review` runs beside the full review after a fix. */
  reviewsFixes: boolean
  /** It waits for no one, in the TUI too: what the verifier cannot decide is fixed. */
  unattended?: boolean
  /** A finding that returns after its fix drops a level, unless the verifier confirms it. */
  decays?: boolean
  /** It lowers its demands, and goes back to its best round, where others would pause. */
  adapts?: boolean
  /** A classifier picks the row. */
  tiers?: Record<Tier, { writer: ModelFamily; reviewer: ModelFamily; maxRounds: number }>
  /** Its agents run commands and search the web. */
  probes?: boolean
  /** A finding without evidence that holds is unverifiable, and screening never accepts it. */
  demandsProof?: boolean
  /** Agents are given the files that define success; without them, a plan that names no check gets a reminder. */
  definesSuccess?: boolean
  /** What the user writes into the plan during the run becomes a blocker. */
  userEditsBlock?: boolean
  /** It ends in GO, CONDITIONAL GO with the open majors as conditions, or NO-GO with the offer of a fresh draft. */
  givesGo?: boolean
  /** Findings in different files go to different fixers. */
  fixesInParallel?: boolean
  /** The prompt file for a role, where it is not the one of the role's name. */
  prompts?: Record<string, string>
}
