import Anthropic from "@anthropic-ai/sdk"
import type { Endpoint } from "./endpoint.ts"

/** Never falls back on a login stored on disk, which was not meant for a server that needs no key. */
class Client extends Anthropic {
  protected override _shouldResolveDefaultCredentials(): boolean {
    return false
  }
}

export function clientFor({ baseUrl, credential }: Endpoint, idleMs: number): Anthropic {
  return new Client({
    baseURL: baseUrl,
    apiKey: credential?.variable === "ANTHROPIC_API_KEY" ? credential.value : null,
    authToken: credential?.variable === "ANTHROPIC_AUTH_TOKEN" ? credential.value : null,
    defaultHeaders: credential ? undefined : { authorization: null },
    // The SDK retries no broken stream, obeys any retry-after, and knows nothing of the spend limit.
    maxRetries: 0,
    timeout: idleMs,
    streamIdleTimeout: idleMs,
    logLevel: "off",
  })
}
