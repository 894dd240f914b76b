import { z } from "zod"
import { type Failure, Usage } from "../../engine/schema/answer.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { Finding } from "../finding.ts"

export const MODEL_ARMS = ["plain", "review"] as const
export const ARMS = ["checks", ...MODEL_ARMS] as const
export type ModelArm = (typeof MODEL_ARMS)[number]
export type Arm = (typeof ARMS)[number]

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, costUsd: 0 }

/** One arm's whole review of one case. It is not scored, so that new answers need no new review. */
export const Finished = z.object({
  findings: z.array(Finding),
  elapsedMs: z.number(),
  usage: Usage,
  /** It took more than one sitting, so its time and cost include work that was cut off. */
  resumed: z.boolean(),
  caveats: z.array(z.string()),
})
export type Finished = z.infer<typeof Finished>

export type Attempt = Finished | { failure: Failure }

/** What an arm that uses a model works with. */
export interface Means {
  backend: Backend
  signal: AbortSignal
}
