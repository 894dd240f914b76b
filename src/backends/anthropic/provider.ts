import Anthropic, { APIConnectionError, APIConnectionTimeoutError, APIError, CredentialsError } from "@anthropic-ai/sdk"
import { WorkloadIdentityError } from "@anthropic-ai/sdk/lib/credentials/types"
import { messageOf } from "../../engine/base/errors.ts"
import { type Endpoint, isKeyless } from "../api/endpoint.ts"
import type { Provider, ProviderFault } from "../api/provider.ts"
import { StreamDecoder } from "./decoder.ts"
import { encodeRequest } from "./request.ts"

const OUT_OF_CREDIT = /credit balance|usage limits?|spend limit/i
/** The HTTP status for each type of error. An error in mid-stream has a type but no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  overloaded_error: 529,
}

export function anthropicProvider(endpoint: Endpoint, idleMs: number): Provider {
  const client = newClient(endpoint, idleMs)
  return {
    async *stream(request, signal) {
      const body = encodeRequest(request)
      const decoder = new StreamDecoder()
      try {
        for await (const event of await client.messages.create(body, { signal })) yield* decoder.decode(event)
        yield decoder.cutShort()
      } catch (error) {
        yield { type: "fault", fault: faultOfError(error) }
      }
    },
  }
}

/**
 * A client that never falls back on a login stored on disk, which was not meant for a server that needs no key.
 * The SDK offers only this protected hook, so test/backends/anthropic/stored-login.test.ts pins its effect.
 */
class ClientWithoutLogin extends Anthropic {
  protected override _shouldResolveDefaultCredentials(): boolean {
    return false
  }
}

function newClient(endpoint: Endpoint, idleMs: number): Anthropic {
  const { baseUrl, credential, profile } = endpoint
  const isToken = credential?.variable === "ANTHROPIC_AUTH_TOKEN"
  return new (profile ? Anthropic : ClientWithoutLogin)({
    baseURL: baseUrl,
    apiKey: isToken ? null : (credential?.value ?? null),
    authToken: isToken ? credential.value : null,
    defaultHeaders: Object.fromEntries(headersToDrop(endpoint).map((name) => [name, null])),
    // The loop retries instead: the SDK retries no broken stream, obeys any retry-after, and ignores the spend limit.
    maxRetries: 0,
    timeout: idleMs,
    streamIdleTimeout: idleMs,
    // Bun would hang up after five silent minutes, while a local model is still reading the prompt.
    fetch: (url, init) => fetch(url, { ...init, timeout: false } as RequestInit),
    logLevel: "off",
  })
}

/** Lists the headers to leave out. The SDK adds ANTHROPIC_CUSTOM_HEADERS, which often hold another server's key. */
function headersToDrop(endpoint: Endpoint): string[] {
  const custom = endpoint.table ? (process.env.ANTHROPIC_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? []) : []
  return [...custom.map((name) => name.trim()), ...(isKeyless(endpoint) ? ["authorization"] : [])]
}

function faultOfError(error: unknown): ProviderFault {
  if (error instanceof APIConnectionTimeoutError) return { kind: "timeout" }
  if (error instanceof APIConnectionError) return { kind: "connection" }
  if (error instanceof APIError) {
    const status = error.status ?? STATUS_OF_TYPE[error.type ?? ""] ?? 500
    const message = String(error.apiMessage ?? error.message)
    const isOutOfCredit =
      error.errorCode === "enforced_spend_limit_reached" || (status === 400 && OUT_OF_CREDIT.test(message))
    return { kind: "http", status, message, headers: error.headers, isOutOfCredit }
  }
  const isLogin = error instanceof CredentialsError || error instanceof WorkloadIdentityError
  return { kind: isLogin ? "credentials" : "broken-stream", message: messageOf(error) }
}
