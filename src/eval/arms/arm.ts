import { z } from "zod"
import { type Failure, Usage } from "../../engine/schema/answer.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { Severity } from "../../engine/schema/findings.ts"

export const MODEL_ARMS = ["plain", "review"] as const
export const ARMS = ["checks", ...MODEL_ARMS] as const
export type ModelArm = (typeof MODEL_ARMS)[number]
export type Arm = (typeof ARMS)[number]

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, costUsd: 0 }

/** A finding's own words: all that is scored. */
export const Wording = z.object({ reviewer: z.string(), title: z.string(), problem: z.string(), scenario: z.string() })
export type Wording = z.infer<typeof Wording>

/** What an arm put before the user, in the one shape that all arms share. */
export const ArmFinding = z.object({
  id: z.string(),
  severity: Severity,
  blocking: z.boolean(),
  line: z.number().nullable(),
  quote: z.string(),
  /** Why the arm itself threw it out, if it did. It then counts for nothing. */
  dismissed: z.string().nullable(),
  /** One for each report that was merged into it. */
  wordings: z.array(Wording),
})
export type ArmFinding = z.infer<typeof ArmFinding>

export function wordingOf(reviewer: string, { title, problem, scenario }: Omit<Wording, "reviewer">): Wording {
  return { reviewer, title, problem, scenario }
}

/** One arm's whole review of one case. It is not scored, so that new answers need no new review. */
export const FinishedReview = z.object({
  findings: z.array(ArmFinding),
  elapsedMs: z.number(),
  usage: Usage,
  /** It took more than one sitting, so its time and cost include work that was cut off. */
  resumed: z.boolean(),
  caveats: z.array(z.string()),
})
export type FinishedReview = z.infer<typeof FinishedReview>

export type Attempt = FinishedReview | { failure: Failure }

/** What an arm that uses a model works with. */
export interface ArmContext {
  backend: Backend
  signal: AbortSignal
}
