import type { Environment } from "../../engine/base/environment.ts"
import type { Failure } from "../../engine/schema/answer.ts"
import { rateLimited, SHORTEN, unfinished } from "../failures.ts"
import { CLAUDE_TOKEN_VARIABLE, environmentSecrets } from "../program/environment.ts"
import type { RetryableFault } from "../retry.ts"
import { errorExcerpt } from "../secrets.ts"
import type { ClaudeResult, RateLimit, SystemEvent } from "./events.ts"

/** The last error and rate limit that Claude Code reported before its result. */
export interface Warnings {
  error?: string | null
  limit?: RateLimit
}

const NOT_ALLOWED = [
  "authentication_failed",
  "oauth_org_not_allowed",
  "account_on_hold",
  "verification_required",
  "cloud_credential_error",
]

const QUICK_RETRIES = 2
export const TOKEN_ADVICE =
  "Claude Code keeps CLAUDE_CODE_OAUTH_TOKEN from hooks and MCP servers. " +
  `To let reviews use that token, export it as ${CLAUDE_TOKEN_VARIABLE} too before you start Claude Code.`

export function isLimited(limit: RateLimit | undefined): boolean {
  return limit?.status === "rejected" && !limit.isUsingOverage
}

function usageLimit(limit: RateLimit | undefined, detail = ""): Failure {
  const reset = isLimited(limit) && limit?.resetsAt ? new Date(limit.resetsAt * 1000) : undefined
  const when = reset
    ? `It resets on ${reset.toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" })}; resume then.`
    : "Resume when it has reset or been raised."
  return { kind: "usage-limit", message: `Claude Code has reached its usage limit${detail}. ${when}` }
}

function notAllowed(env: Environment, detail = ""): Failure {
  const remedy = env.ANTHROPIC_API_KEY ? "Correct or unset ANTHROPIC_API_KEY" : "Log in with `claude auth login`"
  const isTokenWithheld = env.CLAUDECODE && !env.ANTHROPIC_API_KEY && !env[CLAUDE_TOKEN_VARIABLE]
  const hint = isTokenWithheld ? ` ${TOKEN_ADVICE}` : ""
  return { kind: "auth", message: `Authentication failed in Claude Code${detail}. ${remedy}, then resume.${hint}` }
}

/**
 * Returns the fault if Claude Code should not go on retrying. It tries any request ten times more, over about three
 * minutes. That is right for a throttle or an overload, and for an agent with paid work to lose, but it would keep a
 * user waiting on a wrong key or address.
 */
export function faultOfRetry(
  retry: SystemEvent,
  hasWorked: boolean,
  env: Environment,
): Failure | RetryableFault | undefined {
  const { attempt, error_status: status } = retry
  if (attempt <= QUICK_RETRIES || status === 429 || status === 529) return undefined
  if (NOT_ALLOWED.includes(retry.error ?? "")) return notAllowed(env, status ? ` (status ${status})` : "")
  if (hasWorked || retry.error === "rate_limit" || retry.error === "overloaded") return undefined
  if (status) return { cause: `Claude Code's server answered with status ${status}` }
  return { cause: "Claude Code could not reach its server (check the address, the proxy and the certificate)" }
}

/** Explains a process that ended without a result, if it had reported a usage limit or a failed login. */
export function faultOfWarnings({ error, limit }: Warnings, env: Environment): Failure | undefined {
  if (isLimited(limit) || error === "billing_error") return usageLimit(limit)
  if (error === "rate_limit") return rateLimited("Claude Code")
  return NOT_ALLOWED.includes(error ?? "") ? notAllowed(env) : undefined
}

/**
 * Returns the fault in a result, if any. It reads several fields, since `subtype` is "success" even after a failed
 * login.
 */
export function claudeFault(
  result: ClaudeResult,
  { error, limit }: Warnings,
  env: Environment,
): Failure | RetryableFault | undefined {
  if (result.stop_reason === "refusal") {
    return { kind: "refused", message: "Claude Code's model refused to answer. Try another model with --model." }
  }
  if (result.subtype === "error_max_turns" || result.terminal_reason === "max_turns") {
    return unfinished("Claude Code", "it ran out of turns")
  }
  // A result counts as a success only if the last message was not an error either.
  if (!result.is_error && (result.subtype ?? "success") === "success" && !error) return undefined
  const said = errorExcerpt(result.result || result.errors.join(" ") || result.subtype || "", environmentSecrets(env))
  const detail = said && ` (${said})`
  const status = result.api_error_status ?? 0
  const reason = result.terminal_reason
  if (isLimited(limit) || error === "billing_error" || status === 402 || reason === "five_hour_line_reached") {
    return usageLimit(limit, detail)
  }
  if (result.subtype === "error_max_budget_usd") {
    const advice = "Raise the budget that it is started with, then resume."
    return { kind: "usage-limit", message: `Claude Code has reached a budget of its own${detail}. ${advice}` }
  }
  if (NOT_ALLOWED.includes(error ?? "") || result.api_error === "no_credential" || status === 401 || status === 403) {
    return notAllowed(env, detail)
  }
  // Claude Code has already waited and retried, so this rate limit is not a short one.
  if (error === "rate_limit" || status === 429) return rateLimited("Claude Code", detail)
  if (reason === "prompt_too_long" || reason === "blocking_limit" || status === 413) {
    return { kind: "too-long", message: `The text is too long for Claude Code's model${detail}. ${SHORTEN}` }
  }
  if (error === "max_output_tokens") return unfinished("Claude Code", said)
  if (error === "model_not_found" || (status >= 400 && status < 500 && status !== 408 && status !== 409)) {
    return { kind: "unavailable", message: `Claude Code's request was refused${detail}. Check --model.` }
  }
  return { cause: `Claude Code failed${detail}`, isSlow: status === 529 }
}
