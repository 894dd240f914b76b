import Anthropic from "@anthropic-ai/sdk"
import { type Endpoint, isKeyless } from "./endpoint.ts"

/** Never falls back on a login stored on disk, which was not meant for a server that needs no key. */
class ClientWithoutLogin extends Anthropic {
  protected override _shouldResolveDefaultCredentials(): boolean {
    return false
  }
}

// Shared, so that reviewers who run side by side renew a login once.
const clients = new WeakMap<Endpoint, Anthropic>()

export function clientFor(endpoint: Endpoint, idleMs: number): Anthropic {
  const client = clients.get(endpoint) ?? newClient(endpoint, idleMs)
  clients.set(endpoint, client)
  return client
}

function newClient(endpoint: Endpoint, idleMs: number): Anthropic {
  const { baseUrl, credential, profile } = endpoint
  const isToken = credential?.variable === "ANTHROPIC_AUTH_TOKEN"
  return new (profile ? Anthropic : ClientWithoutLogin)({
    baseURL: baseUrl,
    apiKey: isToken ? null : (credential?.value ?? null),
    authToken: isToken ? credential.value : null,
    defaultHeaders: Object.fromEntries(headersToDrop(endpoint).map((name) => [name, null])),
    // The SDK retries no broken stream, obeys any retry-after, and knows nothing of the spend limit.
    maxRetries: 0,
    timeout: idleMs,
    streamIdleTimeout: idleMs,
    // Bun would hang up after five silent minutes, while a local model is still reading the prompt.
    fetch: (url, init) => fetch(url, { ...init, timeout: false } as RequestInit),
    logLevel: "off",
  })
}

/** The SDK adds ANTHROPIC_CUSTOM_HEADERS to every request, and they often hold another server's key. */
function headersToDrop(endpoint: Endpoint): string[] {
  const custom = endpoint.table ? (process.env.ANTHROPIC_CUSTOM_HEADERS?.match(/^[^:\n]+(?=:)/gm) ?? []) : []
  return [...custom.map((name) => name.trim()), ...(isKeyless(endpoint) ? ["authorization"] : [])]
}
