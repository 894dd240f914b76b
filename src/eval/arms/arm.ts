import { z } from "zod"
import { type Failure, Usage } from "../../engine/schema/answer.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { Severity } from "../../engine/schema/findings.ts"

/** An arm is one of the methods that an evaluation compares. These two use a model, and `checks` does not. */
export const MODEL_ARMS = ["plain", "review"] as const
export const ARMS = ["checks", ...MODEL_ARMS] as const
export type ModelArm = (typeof MODEL_ARMS)[number]
export type Arm = (typeof ARMS)[number]

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, costUsd: 0 }

/** The text of one report, which is all that scoring looks at. */
export const Wording = z.object({ reviewer: z.string(), title: z.string(), problem: z.string(), scenario: z.string() })
export type Wording = z.infer<typeof Wording>

/** A finding in the shape that all arms share. */
export const ArmFinding = z.object({
  id: z.string(),
  severity: Severity,
  blocking: z.boolean(),
  line: z.number().nullable(),
  quote: z.string(),
  /** Why the arm itself rejected the finding, or null. A dismissed finding does not count in the score. */
  dismissed: z.string().nullable(),
  /** One wording for each report that was merged into the finding. */
  wordings: z.array(Wording),
})
export type ArmFinding = z.infer<typeof ArmFinding>

export function wordingOf(reviewer: string, { title, problem, scenario }: Omit<Wording, "reviewer">): Wording {
  return { reviewer, title, problem, scenario }
}

/** One arm's finished review of one case. It is stored unscored, so changing the answers needs no new review. */
export const FinishedReview = z.object({
  findings: z.array(ArmFinding),
  elapsedMs: z.number(),
  usage: Usage,
  /** Whether the review was interrupted and resumed. Its time and cost then include the interrupted work. */
  resumed: z.boolean(),
  caveats: z.array(z.string()),
})
export type FinishedReview = z.infer<typeof FinishedReview>

export type Attempt = FinishedReview | { failure: Failure }

/** What an arm needs in order to call a model. */
export interface ArmContext {
  backend: Backend
  signal: AbortSignal
  /** The paths of the answers and the stored results, which no agent and no command may read. */
  hidden: string[]
}
