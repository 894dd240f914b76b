import { APIConnectionError, APIConnectionTimeoutError, APIError, CredentialsError } from "@anthropic-ai/sdk"
import { WorkloadIdentityError } from "@anthropic-ai/sdk/lib/credentials/types"
import { messageOf } from "../../engine/base/errors.ts"
import type { Failure } from "../../engine/schema/answer.ts"
import { SHORTEN } from "../failures.ts"
import type { Passing } from "../retry.ts"
import { quoted } from "../secrets.ts"
import { addressSetting, credentialAdvice, type Endpoint, keysOf } from "./endpoint.ts"
import type { Model } from "./models.ts"
import type { ModelResponse } from "./response.ts"

export interface Crowded extends Passing {
  /** The server's context ran out, perhaps only because requests share it. This is the failure if none did. */
  ifAlone?: Failure
}

const ENLARGE = "Give the server a larger context (llama-server -c, OLLAMA_CONTEXT_LENGTH), or review a smaller part."
const TOO_LONG = /prompt is too long|context (window|length|limit|size)|maximum context|too many tokens/i
const OUT_OF_CREDIT = /credit balance|usage limits?|spend limit/i
/** An error in mid-stream has a type but no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  overloaded_error: 529,
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? ""
  const readings = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    after ? Number(after) * 1000 : Number.NaN,
    Date.parse(after) - Date.now(),
  ]
  return readings.find((ms) => ms >= 0)
}

export function tooLong({ id, isKnown }: Model, detail: string): Failure {
  return { kind: "too-long", message: `The text is too long for ${id} ${detail}. ${isKnown ? SHORTEN : ENLARGE}` }
}

function faultOfStatus(error: APIError, model: Model, endpoint: Endpoint): Failure | Crowded {
  const status = error.status ?? STATUS_OF_TYPE[error.type ?? ""] ?? 500
  const said = quoted(String(error.apiMessage ?? error.message), keysOf(endpoint))
  const detail = `(${status}: ${said})`
  const isCapped = error.errorCode === "enforced_spend_limit_reached" || (status === 400 && OUT_OF_CREDIT.test(said))
  if (isCapped || status === 402) {
    const message = `The account has reached its usage limit ${detail}. Raise it or add credit, then resume.`
    return { kind: "usage-limit", message }
  }
  if (status === 401) {
    return { kind: "auth", message: `Authentication failed ${detail}. ${credentialAdvice(endpoint)}, then resume.` }
  }
  if (status === 403) {
    return {
      kind: "auth",
      message: `Access to ${model.id} was denied ${detail}. ${credentialAdvice(endpoint)}, or change --model.`,
    }
  }
  if (status === 413 || (status === 400 && TOO_LONG.test(said))) return tooLong(model, detail)
  if (status === 500 && TOO_LONG.test(said)) {
    return { cause: "the server's context cannot hold requests side by side", ifAlone: tooLong(model, detail) }
  }
  const retryable = error.headers?.get("x-should-retry") === "true" || status >= 500 || [408, 409, 429].includes(status)
  if (retryable) {
    const cause = { 429: "rate limited", 529: "overloaded" }[status] ?? "server error"
    return { cause: `${cause} ${detail}`, retryAfterMs: retryAfterMs(error.headers) }
  }
  const what = status === 404 ? `The server does not know ${model.id}` : `The request to ${model.id} was refused`
  return { kind: "unavailable", message: `${what} ${detail}. Check --model and ${addressSetting(endpoint)}.` }
}

export function faultOfError(error: unknown, model: Model, endpoint: Endpoint): Failure | Crowded {
  const { host } = new URL(endpoint.baseUrl)
  if (error instanceof APIConnectionTimeoutError) return { cause: `${host} went silent and timed out` }
  if (error instanceof APIConnectionError) return { cause: `no connection to ${host}` }
  if (error instanceof APIError) return faultOfStatus(error, model, endpoint)
  const said = quoted(messageOf(error), keysOf(endpoint))
  if (error instanceof CredentialsError || error instanceof WorkloadIdentityError) {
    return { kind: "auth", message: `Authentication failed (${said}). ${credentialAdvice(endpoint)}, then resume.` }
  }
  return { cause: `the stream broke (${said})` }
}

/** Undefined for a response that the model ended of its own accord. */
export function faultOfResponse(response: ModelResponse, model: Model): Failure | Passing | undefined {
  switch (response.hasEnded ? response.stopReason : null) {
    case null:
      return { cause: response.hasBegun ? "the stream was cut short" : "the server sent no Messages API stream" }
    case "schema_enforcement_failed":
      return { cause: "the answer did not fit its schema" }
    case "pause_turn":
      return response.hasServerBlocks ? undefined : { cause: "the server paused the turn" }
    case "max_tokens": {
      // llama-server gives this reason for a full context too.
      const { output } = response.tokens
      if (!model.isKnown && output > 0 && output < model.maxOutputTokens / 2) {
        return {
          kind: "incomplete",
          message: `${model.id} was cut off in mid-answer (max_tokens) after ${output} tokens. ${ENLARGE}`,
        }
      }
      const cause = `${model.id} ran out of output tokens (max_tokens, ${model.maxOutputTokens}) in mid-answer`
      return { kind: "incomplete", message: `${cause}. Resume to try again, or review a smaller part.` }
    }
    case "model_context_window_exceeded":
      return { kind: "too-long", message: `The conversation outgrew the context window of ${model.id}. ${SHORTEN}` }
    case "refusal": {
      const category = response.refusalCategory ? ` (${response.refusalCategory})` : ""
      return { kind: "refused", message: `${model.id} refused to answer${category}. Try another model with --model.` }
    }
    default:
      return undefined
  }
}
