import { UserError } from "../../engine/base/errors.ts"
import { keyIn } from "../api/endpoint.ts"
import { unknownModel } from "../api/model.ts"
import type { ProviderDefinition } from "../api/provider.ts"
import { baseUrlOf } from "../openai/definitions.ts"

const PORT = 11434
const FREE = { input: 0, output: 0, cacheRead: 0 }

/** Reads OLLAMA_HOST as Ollama does: the scheme, the host and the port may each be left out. */
function addressOf(host = ""): string {
  const given = host.trim().replace(/^(?=:|$)/, "127.0.0.1")
  const hasScheme = given.includes("://")
  const url = URL.parse(hasScheme ? given : `http://${given}`)
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError("OLLAMA_HOST is not an address. Correct it or unset it.")
  if (!hasScheme && !/:\d+(\/|$)/.test(given)) url.port = String(PORT)
  // The same variable tells the server where to listen, so it often names every interface.
  if (["0.0.0.0", "[::]"].includes(url.hostname)) url.hostname = "127.0.0.1"
  return url.href
}

export const OLLAMA: ProviderDefinition = {
  vendor: "Ollama",
  keyVariable: "OLLAMA_API_KEY",
  addressVariable: "OLLAMA_HOST",
  detectedBy: ["OLLAMA_HOST"],
  modelAdvice: 'Name a model that "ollama list" shows',
  findModel(named, _size, endpoint) {
    const id = named ?? ""
    const isHosted = /[-:]cloud$/.test(id) || endpoint?.baseUrl.startsWith("https://ollama.com/")
    return { ...unknownModel(id), price: isHosted ? null : FREE }
  },
  findEndpoint(env, _model, key) {
    const baseUrl = baseUrlOf(addressOf(env.OLLAMA_HOST))
    // The key is for Ollama's own cloud, or for a server behind TLS.
    return { baseUrl, credential: key ?? ((baseUrl.startsWith("https:") && keyIn(env, "OLLAMA_API_KEY")) || null) }
  },
  baseUrlOf,
  load: async (endpoint, idleMs) => (await import("./provider.ts")).ollamaProvider(endpoint, idleMs),
}
