import Anthropic, {
  APIConnectionError,
  APIConnectionTimeoutError,
  APIError,
  type ClientOptions,
  CredentialsError,
} from "@anthropic-ai/sdk"
import { WorkloadIdentityError } from "@anthropic-ai/sdk/lib/credentials/types"
import { messageOf } from "../../engine/base/errors.ts"
import { type Endpoint, isKeyless } from "../api/endpoint.ts"
import { serverFetch } from "../api/network.ts"
import { providerOf } from "../api/protocol.ts"
import type { Provider, ProviderFault } from "../api/provider.ts"
import { cancelledHeaders, carriedFault, connectionFault } from "../api/transport.ts"
import { StreamDecoder } from "./decoder.ts"
import { HOSTED_URL } from "./endpoint.ts"
import { encodeRequest, WORKAROUNDS } from "./request.ts"

const OUT_OF_CREDIT = /credit balance|usage limits?|spend limit/i
/** The HTTP status for each type of error, Bedrock's included. An error in mid-stream has a type but no status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  validationException: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  rate_limit_error: 429,
  throttlingException: 429,
  serviceUnavailableException: 503,
  overloaded_error: 529,
}
/** How the clients for Bedrock and Vertex report missing credentials, which they count as a failed connection. */
const NO_CLOUD_LOGIN = /^Failed to (resolve AWS|acquire Google OAuth) credentials/

/** Makes a provider from a client of Anthropic's SDK, for its own API or for a cloud's. */
export function messagesProvider(client: { messages: Pick<Anthropic.Messages, "create"> }): Provider {
  return providerOf({
    encode: encodeRequest,
    send: (body, signal) => client.messages.create(body, { signal }),
    newDecoder: () => new StreamDecoder(),
    faultOf,
    workarounds: WORKAROUNDS,
  })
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

export function anthropicProvider(endpoint: Endpoint, idleMs: number): Provider {
  const { baseUrl, credential, profile, table } = endpoint
  const isToken = credential?.variable === "ANTHROPIC_AUTH_TOKEN"
  const apiKey = isToken ? null : (credential?.value ?? null)
  // The SDK sends a key as a bearer token, but some gateways read only the older header.
  const needsOldHeader = apiKey && baseUrl !== HOSTED_URL && (table || !("x-api-key" in withoutCustomHeaders()))
  const client = new (profile ? Anthropic : ClientWithoutLogin)({
    ...clientOptions(endpoint, idleMs),
    apiKey,
    authToken: isToken ? credential.value : null,
    defaultHeaders: {
      ...(table && withoutCustomHeaders()),
      ...(isKeyless(endpoint) && { authorization: null }),
      ...(needsOldHeader && { "x-api-key": apiKey }),
    },
  })
  return messagesProvider(client)
}

/** The options that every client of the SDK gets. */
export function clientOptions(
  { baseUrl, cloud }: Endpoint,
  idleMs: number,
): Omit<ClientOptions, "apiKey" | "authToken"> {
  return {
    baseURL: baseUrl,
    // The loop retries instead: the SDK retries no broken stream, obeys any retry-after, and ignores the spend limit.
    maxRetries: 0,
    timeout: idleMs,
    streamIdleTimeout: idleMs,
    fetch: serverFetch,
    logLevel: "off",
    ...(cloud && !cloud.isGateway && { defaultHeaders: withoutCustomHeaders() }),
  }
}

/** Cancels ANTHROPIC_CUSTOM_HEADERS, which the SDK adds to every request and which often hold another server's key. */
function withoutCustomHeaders(): Record<string, null> {
  return cancelledHeaders(process.env.ANTHROPIC_CUSTOM_HEADERS)
}

function faultOf(error: unknown): ProviderFault {
  if (error instanceof APIConnectionTimeoutError) return { kind: "timeout" }
  if (error instanceof APIConnectionError) {
    if (!NO_CLOUD_LOGIN.test(error.message)) return connectionFault(error)
    return { kind: "credentials", message: messageOf(error.cause) }
  }
  if (error instanceof APIError) {
    const status = error.status ?? STATUS_OF_TYPE[error.type ?? ""] ?? 500
    const message = String(error.apiMessage ?? error.message)
    const isOutOfCredit =
      /spend_limit_reached$/.test(error.errorCode ?? "") || (status === 400 && OUT_OF_CREDIT.test(message))
    return { kind: "http", status, message, headers: error.headers, isOutOfCredit }
  }
  const isLogin = error instanceof CredentialsError || error instanceof WorkloadIdentityError
  return isLogin ? { kind: "credentials", message: messageOf(error) } : carriedFault(error)
}
