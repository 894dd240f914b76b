import { parseJson } from "../json.ts"
import type { HttpFault } from "./provider.ts"

/** OpenAI's codes for an empty account, and Google's name for a quota that lasts until tomorrow. */
const OUT_OF_CREDIT = /insufficient_quota|billing_hard_limit|usage_limit_reached|spend_limit|"quotaId":\s*"\w*PerDay/

/** Errors whose status misleads, or which come in mid-stream and so have none. */
const STATUS_OF_WORDS: [RegExp, number][] = [
  [/API_KEY_INVALID|invalid_api_key/, 401],
  // OpenAI gives 429 to a request that alone exceeds the tokens allowed in a minute, so no wait would help.
  [/context_length_exceeded|exceed_context_size|Request too large for/, 413],
  [/rate_limit_exceeded/, 429],
  [/server_is_overloaded|"slow_down"/, 503],
  [/"invalid_prompt"/, 400],
]

/**
 * Reads the error body of an OpenAI-style or Google server. The message may lie in `error.message`, `error`, `message`
 * or `detail`, the whole may be wrapped in a list, and a proxy may send plain text.
 */
export function faultOfBody(text: string, httpStatus?: number, given?: Headers): HttpFault {
  const body = Object([parseJson(text)].flat()[0])
  const error = Object(body.error ?? body)
  const said = [error.message, body.error, body.detail, text].find((part) => typeof part === "string" && part.trim())
  // OpenRouter's own message says only that the vendor behind it failed.
  const upstream = typeof error.metadata?.raw === "string" ? `: ${error.metadata.raw}` : ""
  const code = Number(error.code) >= 400 && Number(error.code) < 600 ? Number(error.code) : 500
  const headers = new Headers(given)
  // Google puts the wait in the body.
  const seconds = text.match(/"retryDelay":\s*"([\d.]+)s"/)?.[1]
  if (seconds && !headers.has("retry-after")) headers.set("retry-after", seconds)
  return {
    kind: "http",
    status: STATUS_OF_WORDS.find(([words]) => words.test(text))?.[1] ?? httpStatus ?? code,
    message: `${said ?? "no message"}${upstream}`,
    headers,
    isOutOfCredit: OUT_OF_CREDIT.test(text),
  }
}
