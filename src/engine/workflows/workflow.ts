import type { Severity } from "../findings/severity.ts"
import type { Run } from "../run/state.ts"
import type { Depth } from "../run/target.ts"

/** What sets one way of reviewing apart. The loop is the same for all. */
export interface Workflow {
  reviewers(depth: Depth, run: Run): string[]
  /** The mildest severity that blocks. */
  blocksAt: Severity
  maxRounds: number | null
  /** One last look at the whole, with the history, when the reviewers are first clean. */
  gate: boolean
  /** `fix-review` runs beside the full review after a fix. */
  reviewsFixes: boolean
}
