import type { Failure } from "../engine/schema/answer.ts"
import type { CallHooks } from "../engine/schema/backend.ts"
import { whyStopped } from "./failures.ts"
import { sleep } from "./waiting.ts"

/** A fault that may be gone at the next try. */
export interface RetryableFault {
  cause: string
  retryAfterMs?: number
  /** The fault took minutes to appear, so it is retried only once. */
  isSlow?: boolean
}

interface Policy {
  hooks: CallHooks
  /** Milliseconds. The first wait is `backOff`, and it triples each time. */
  timing: { backOff: number; longestRetryAfter?: number }
  /** What the user should look at if no try succeeds. */
  check: string
}

const RETRIES = 3

const isRetryable = (outcome: object): outcome is RetryableFault => "cause" in outcome

/** Repeats an attempt while it ends in a retryable fault, waiting longer each time. */
export async function withRetries<Result extends object>(
  { hooks, timing, check }: Policy,
  attempt: () => Promise<Result | Failure | RetryableFault>,
): Promise<Result | Failure> {
  for (let retries = 0; ; retries++) {
    const outcome = whyStopped(hooks) ?? (await attempt())
    if (!isRetryable(outcome)) return outcome
    if (retries >= (outcome.isSlow ? 1 : RETRIES)) {
      const advice = `Check ${check}, or wait a little, then resume.`
      return { kind: "unavailable", message: `Gave up after ${retries + 1} tries: ${outcome.cause}. ${advice}` }
    }
    const stopped = whyStopped(hooks)
    if (stopped) return stopped
    // Jitter keeps reviewers that failed together from coming back together.
    const backOff = timing.backOff * 3 ** retries * (1 - Math.random() / 4)
    const wait = Math.min(outcome.retryAfterMs ?? backOff, timing.longestRetryAfter ?? Infinity)
    const when = wait >= 2000 ? ` in ${Math.round(wait / 1000)} s` : ""
    hooks.onActivity({ kind: "notice", line: `${outcome.cause}, trying again${when}` })
    await sleep(wait, hooks.signal)
  }
}
