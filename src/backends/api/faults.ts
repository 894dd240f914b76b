import type { Failure } from "../../engine/schema/answer.ts"
import { SHORTEN } from "../failures.ts"
import type { RetryableFault } from "../retry.ts"
import { errorExcerpt } from "../secrets.ts"
import { addressSetting, type Connection, credentialAdvice, endpointSecrets } from "./endpoint.ts"
import type { Model } from "./model.ts"
import { proxyVariable } from "./network.ts"
import type { HttpFault, ProviderFault, ResponseEnd } from "./provider.ts"

export interface ApiFault extends RetryableFault {
  /** Set when the server's context ran out, perhaps because requests share it. It applies if the request ran alone. */
  failureIfAlone?: Failure
}

const ENLARGE = "Give the server a larger context (llama-server -c, OLLAMA_CONTEXT_LENGTH), or review a smaller part."
const BUSY: Record<number, ApiFault["busy"]> = { 429: "rate-limited", 503: "overloaded", 529: "overloaded" }
const PROBE = "review-tui doctor --probe"
const TOO_LONG =
  /prompt is too long|context (window|length|limit|size)|maximum context|too many tokens|input is too long|input token count/i

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") ?? ""
  const readings = [
    Number.parseFloat(headers?.get("retry-after-ms") ?? ""),
    // A wait of no seconds is left to the back-off, so that a busy server is not asked again and again at once.
    /^[\d.]+$/.test(after) ? Number(after) * 1000 || Number.NaN : Date.parse(after) - Date.now(),
  ]
  return readings.find((ms) => ms >= 0)
}

export function tooLong({ id, isKnown }: Model, detail: string): Failure {
  return { kind: "too-long", message: `The text is too long for ${id} ${detail}. ${isKnown ? SHORTEN : ENLARGE}` }
}

/** Whether a fault may mean that the server does not speak the protocol. A 404 may also be about the model. */
export function isWrongPath(fault: ProviderFault): boolean {
  return fault.kind === "no-stream" || (fault.kind === "http" && [404, 405, 501].includes(fault.status))
}

function viaProxy({ endpoint }: Connection): string {
  const variable = proxyVariable(endpoint.baseUrl)
  return variable ? ` through the proxy in ${variable}` : ""
}

function classifyHttpFault(fault: HttpFault, model: Model, connection: Connection): Failure | ApiFault {
  const { status, headers } = fault
  const said = errorExcerpt(fault.message, endpointSecrets(connection.endpoint))
  const detail = `(${status}: ${said})`
  if (fault.isOutOfCredit || status === 402) {
    const message = `The account has reached its usage limit ${detail}. Raise it or add credit, then resume.`
    return { kind: "usage-limit", message }
  }
  if (status === 407) {
    const variable = proxyVariable(connection.endpoint.baseUrl) ?? "its variable"
    return { kind: "auth", message: `The proxy asks for a login ${detail}. Put the user and password in ${variable}.` }
  }
  if (status === 401) {
    return { kind: "auth", message: `Authentication failed ${detail}. ${credentialAdvice(connection)}, then resume.` }
  }
  if (status === 403) {
    return {
      kind: "auth",
      message: `Access to ${model.id} was denied ${detail}. ${credentialAdvice(connection)}, or change --model.`,
    }
  }
  if (status === 413 || (status === 400 && TOO_LONG.test(said))) return tooLong(model, detail)
  if (status === 500 && TOO_LONG.test(said)) {
    return { cause: "the server's context cannot hold requests side by side", failureIfAlone: tooLong(model, detail) }
  }
  const shouldRetry = headers?.get("x-should-retry")
  if (shouldRetry === "true" || (status >= 500 && status !== 501) || [408, 409, 429].includes(status)) {
    const busy = BUSY[status]
    const cause = busy ? `${busy.replace("-", " ")} ${detail}` : `server error${viaProxy(connection)} ${detail}`
    return { cause, busy, retryAfterMs: retryAfterMs(headers), isFinal: shouldRetry === "false" }
  }
  const check = `Check --model and ${addressSetting(connection)}`
  if (!isWrongPath(fault)) {
    return { kind: "unavailable", message: `The request to ${model.id} was refused ${detail}. ${check}.` }
  }
  const what = said.includes(model.id) ? "" : ", or speaks another protocol"
  return {
    kind: "unavailable",
    message: `The server does not know ${model.id}${what} ${detail}. ${check}, or run ${PROBE}.`,
  }
}

/** Words a provider's fault for the user, and decides whether another try could help. */
export function classifyFault(fault: ProviderFault, model: Model, connection: Connection): Failure | ApiFault {
  const { host } = new URL(connection.endpoint.baseUrl)
  const said = "message" in fault ? errorExcerpt(fault.message, endpointSecrets(connection.endpoint)) : ""
  switch (fault.kind) {
    case "http":
      return classifyHttpFault(fault, model, connection)
    case "timeout":
      return { cause: `${host} went silent and timed out${viaProxy(connection)}` }
    case "connection":
      return { cause: `no connection to ${host}${viaProxy(connection)}` }
    case "certificate": {
      const advice = "Check the address, or name your authority's certificate file in NODE_EXTRA_CA_CERTS."
      return {
        kind: "unavailable",
        message: `The certificate of ${host}${viaProxy(connection)} is not trusted (${said}). ${advice}`,
      }
    }
    case "no-stream":
      return { cause: `the server sent no ${fault.protocol} stream, and may speak another protocol (try ${PROBE})` }
    case "credentials":
      return { kind: "auth", message: `Authentication failed (${said}). ${credentialAdvice(connection)}, then resume.` }
    case "broken-stream":
      return { cause: `the stream broke (${said})` }
    case "bad-response":
      return { cause: said }
  }
}

/** Returns the failure for a response that a limit or a refusal ended, and undefined for any other. */
export function failureOfStop(end: ResponseEnd, output: number, model: Model): Failure | undefined {
  switch (end.stop) {
    case "output-limit": {
      // llama-server also gives this reason when its context is full, which shows as a short output.
      if (!model.isKnown && output > 0 && output < model.maxOutputTokens / 2) {
        const message = `${model.id} was cut off in mid-answer (max_tokens) after ${output} tokens. ${ENLARGE}`
        return { kind: "incomplete", message }
      }
      const cause = `${model.id} ran out of output tokens (max_tokens, ${model.maxOutputTokens}) in mid-answer`
      return { kind: "incomplete", message: `${cause}. Resume to try again, or review a smaller part.` }
    }
    case "context-limit":
      return { kind: "too-long", message: `The conversation outgrew the context window of ${model.id}. ${SHORTEN}` }
    case "refused": {
      const category = end.refusalCategory ? ` (${end.refusalCategory})` : ""
      return { kind: "refused", message: `${model.id} refused to answer${category}. Try another model with --model.` }
    }
    default:
      return undefined
  }
}
