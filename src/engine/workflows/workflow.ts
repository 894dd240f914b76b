import type { Severity } from "../findings/severity.ts"
import type { Seat } from "../run/events.ts"
import type { Run } from "../run/state.ts"
import type { Depth } from "../run/target.ts"

/** What sets one way of reviewing apart. The loop is the same for all. */
export interface Workflow {
  reviewers(depth: Depth, run: Run): string[]
  /** The seats that a reviewer takes, where that is not one seat with no brief. */
  seatsOf?(role: string, run: Run): Seat[] | undefined
  /** The mildest severity that blocks. */
  blocksAt: Severity
  maxRounds: number | null
  /** One last look at the whole, with the history, when the reviewers are first clean. */
  gate: boolean
  /** `fix-review` runs beside the full review after a fix. */
  reviewsFixes: boolean
  /** Findings in different files go to different fixers. */
  fixesInParallel?: boolean
  /** The prompt file for a role, where it is not the one of the role's name. */
  prompts?: Record<string, string>
}
