import type { Environment } from "../../engine/base/environment.ts"
import type { Failure } from "../../engine/schema/answer.ts"
import { rateLimited, SHORTEN } from "../failures.ts"
import type { Throttle } from "../program/adapter.ts"
import { environmentSecrets } from "../program/environment.ts"
import type { RetryableFault } from "../retry.ts"
import { errorExcerpt } from "../secrets.ts"

const LIMITED = /(?<!not your )(usage|spend)[ _]limit|out of credits|(?<!disk )quota\b|spend cap|upgrade to plus/i
const THROTTLED = /rate[ _]limit|too many requests/i
const NOT_ALLOWED =
  /not logged in|unauthorized|invalid[ _]api[ _]key|(log|status) in again|(access|refresh) token|missing environment variable/i
const TOO_LONG = /context (window|length)|context_length_exceeded|exceeds the maximum length/i
const REFUSED = /flagged for|content_filter/i

/** Classifies the message of a `turn.failed` event, which has no error code. */
export function codexFault(message: string, env: Environment): Failure | RetryableFault | Throttle {
  const detail = message && ` (${errorExcerpt(message, environmentSecrets(env))})`
  const status = Number(message.match(/status"?:? ?(\d{3})\b/)?.[1] ?? 0)
  if (LIMITED.test(message) || status === 402) {
    const advice = "Resume when it has reset or been raised."
    return { kind: "usage-limit", message: `Codex has reached its usage limit${detail}. ${advice}` }
  }
  if (THROTTLED.test(message) || status === 429) {
    return { cause: "Codex is rate limited", pause: rateLimited("Codex", detail) }
  }
  // Another Codex may have just used the token and stored its successor, which a new process will read.
  if (/refresh token was already used/i.test(message)) return { cause: `Codex's login failed${detail}`, isSlow: true }
  if (status === 401 || status === 403 || NOT_ALLOWED.test(message)) {
    const advice = "Log in with `codex login`, or correct its key, then resume."
    return { kind: "auth", message: `Authentication failed in Codex${detail}. ${advice}` }
  }
  if (status === 413 || TOO_LONG.test(message)) {
    return { kind: "too-long", message: `The text is too long for Codex's model${detail}. ${SHORTEN}` }
  }
  if (REFUSED.test(message)) {
    return { kind: "refused", message: `Codex's model refused to answer${detail}. Try another model with --model.` }
  }
  if (status === 400 || status === 404 || message.includes("invalid_request_error")) {
    return { kind: "unavailable", message: `Codex's request was refused${detail}. Check --model and the effort.` }
  }
  return { cause: `Codex failed${detail}` }
}
