import type { Endpoint } from "../api/endpoint.ts"
import { serverFetch } from "../api/network.ts"
import type { Provider } from "../api/provider.ts"
import { promptTokens } from "../api/send.ts"
import { chatProvider } from "../openai/provider.ts"

const QUERY_MS = 5000

/**
 * Speaks Chat Completions to Ollama, which cuts a prompt that exceeds its context and reports no error. Half a plan
 * could then pass, so the context of the loaded model is looked up as each response begins.
 */
export function ollamaProvider(endpoint: Endpoint, idleMs: number): Provider {
  const chat = chatProvider(endpoint, idleMs)
  return {
    async *stream(request, signal) {
      for await (const event of chat.stream(request, signal)) {
        yield event
        const context = event.type === "start" ? await loadedContext(endpoint, request.model.id) : undefined
        if (!context || promptTokens(request) <= context) continue
        const message = `about ${promptTokens(request)} tokens, which Ollama would cut to ${context}`
        yield { type: "fault", fault: { kind: "http", status: 413, message } }
        return
      }
    },
  }
}

/** Returns the size of a loaded model's context, or undefined if the server does not tell it. */
async function loadedContext({ baseUrl, credential }: Endpoint, id: string): Promise<number | undefined> {
  try {
    const response = await serverFetch(`${baseUrl.replace(/\/v1$/, "")}/api/ps`, {
      headers: credential ? { authorization: `Bearer ${credential.value}` } : {},
      signal: AbortSignal.timeout(QUERY_MS),
    })
    const { models } = (await response.json()) as { models: { name: string; context_length?: number }[] }
    const names = [id, `${id}:latest`].map((name) => name.toLowerCase())
    return models.find(({ name }) => names.includes(name.toLowerCase()))?.context_length
  } catch {
    return undefined
  }
}
