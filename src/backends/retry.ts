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
  /** The server refused the request without billing it, so it is retried until the waits add up to `patience`. */
  busy?: "rate-limited" | "overloaded"
  /** The server has said that another try is useless. */
  isFinal?: boolean
}

interface Policy {
  hooks: CallHooks
  /** Milliseconds. The first wait is `backOff`, and it triples each time. All waits together stay within `patience`. */
  timing: { backOff: number; patience?: number }
  /** What the user should look at if no try succeeds. */
  check: string
}

const RETRIES = 3
const PATIENCE_MS = 600_000
const LONGEST_BACK_OFF_MS = 30_000
/** A busy server is asked again within a second only this often, since such waits hardly use up the patience. */
const QUICK_RETRIES = 20
const SECOND = 1000
const GAVE_UP = "Gave up after"

const isRetryable = (outcome: object): outcome is RetryableFault => "cause" in outcome

/** Whether a call failed because its server was down or busy, and not because something is set up wrongly. */
export function isOutage({ kind, message }: Failure): boolean {
  return kind === "unavailable" && message.startsWith(GAVE_UP)
}

/** Repeats an attempt while it ends in a retryable fault, waiting longer each time. */
export async function withRetries<Result extends object>(
  { hooks, timing, check }: Policy,
  attempt: () => Promise<Result | Failure | RetryableFault>,
): Promise<Result | Failure> {
  let patience = timing.patience ?? PATIENCE_MS
  let faults = 0
  let quickRetries = 0
  for (let tries = 1; ; tries++) {
    const outcome = whyStopped(hooks) ?? (await attempt())
    if (!isRetryable(outcome)) return outcome
    // Jitter keeps reviewers that failed together from coming back together.
    const backOff = Math.min(timing.backOff * 3 ** (tries - 1), LONGEST_BACK_OFF_MS) * (1 - Math.random() / 4)
    const wait = outcome.retryAfterMs ?? backOff
    const isExhausted = outcome.busy
      ? wait < SECOND && ++quickRetries > QUICK_RETRIES
      : ++faults > (outcome.isSlow ? 1 : RETRIES)
    if (outcome.isFinal || isExhausted || wait > patience) return giveUp(outcome, tries, check, patience)
    const stopped = whyStopped(hooks)
    if (stopped) return stopped
    patience -= wait
    await countDown(outcome.cause, wait, hooks)
  }
}

function giveUp(
  { cause, busy, retryAfterMs = 0 }: RetryableFault,
  tries: number,
  check: string,
  patience: number,
): Failure {
  const asked = retryAfterMs > patience ? `The server asks for a wait of ${duration(retryAfterMs)}` : undefined
  if (asked && busy === "rate-limited") return { kind: "usage-limit", message: `${asked}: ${cause}. Resume then.` }
  const advice = asked ? `${asked}. Resume then.` : `Check ${check}, or wait a little, then resume.`
  return { kind: "unavailable", message: `${GAVE_UP} ${tries} ${tries > 1 ? "tries" : "try"}: ${cause}. ${advice}` }
}

/** Waits, and shows each second how long is left. */
async function countDown(cause: string, wait: number, { signal, onActivity }: CallHooks): Promise<void> {
  const end = performance.now() + wait
  let left = wait
  do {
    // The time comes first, since a narrow pane cuts the line short.
    const line = wait >= 2 * SECOND ? `trying again in ${duration(left)}: ${cause}` : `${cause}, trying again`
    onActivity({ kind: "notice", line, ...(left < wait && { replacesLast: true }) })
    await sleep(Math.min(left, SECOND), signal)
    left = end - performance.now()
  } while (left > 0 && !signal.aborted)
}

function duration(ms: number): string {
  const seconds = Math.ceil(ms / SECOND)
  return seconds < 180 ? `${seconds} s` : `${Math.ceil(seconds / 60)} min`
}
