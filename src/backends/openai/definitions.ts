import { NEWEST_OF_FAMILY } from "../anthropic/models.ts"
import { addressIn, keyedEndpoint, keyIn } from "../api/endpoint.ts"
import type { ProviderDefinition } from "../api/provider.ts"
import { vendorModel, vendorModelFinder } from "../api/vendor-model.ts"

const HOSTED_URL = "https://api.openai.com/v1"
const MODELS = { small: "gpt-6-luna", standard: "gpt-6.1-sol", large: "gpt-6-astra" }

/** Strips the path that the SDK adds, and gives a bare host the `/v1` that nearly every server has. */
export function baseUrlOf(address: string): string {
  const url = address.replace(/(\/chat\/completions|\/responses)?\/*$/, "")
  return new URL(address).pathname === "/" ? `${url}/v1` : url
}

/** OpenAI's API, or the server that OPENAI_BASE_URL names. */
export const OPENAI: ProviderDefinition = {
  vendor: "OpenAI",
  keyVariable: "OPENAI_API_KEY",
  addressVariable: "OPENAI_BASE_URL",
  detectedBy: ["OPENAI_API_KEY", "OPENAI_BASE_URL"],
  findModel: vendorModelFinder("openai", MODELS),
  findEndpoint(env, model, key) {
    const credential = key ?? keyIn(env, "OPENAI_API_KEY") ?? null
    const address = addressIn(env, "OPENAI_BASE_URL")
    if (!credential && !(address && model)) return undefined
    return { baseUrl: baseUrlOf(address ?? HOSTED_URL), credential, usesOpenAiVariables: true }
  },
  baseUrlOf,
  async load(endpoint, idleMs) {
    const { responsesOrChatProvider, responsesProvider } = await import("./provider.ts")
    return (endpoint.baseUrl === HOSTED_URL ? responsesProvider : responsesOrChatProvider)(endpoint, idleMs)
  },
}

const ANY_SERVER = {
  ...OPENAI,
  modelAdvice: "Name the server's model",
  findModel: (named, _size, endpoint) => vendorModel(named ?? "", { url: endpoint?.baseUrl }),
} satisfies ProviderDefinition

/** Any server that speaks Chat Completions. */
export const CHAT: ProviderDefinition = {
  ...ANY_SERVER,
  load: async (endpoint, idleMs) => (await import("./provider.ts")).chatProvider(endpoint, idleMs),
}

/** Any server that speaks the Responses API. */
export const RESPONSES: ProviderDefinition = {
  ...ANY_SERVER,
  load: async (endpoint, idleMs) => (await import("./provider.ts")).responsesProvider(endpoint, idleMs),
}

const findOnOpenRouter = vendorModelFinder("openrouter", {
  small: `openai/${MODELS.small}`,
  standard: `openai/${MODELS.standard}`,
  large: `openai/${MODELS.large}`,
})

export const OPENROUTER: ProviderDefinition = {
  vendor: "OpenRouter",
  keyVariable: "OPENROUTER_API_KEY",
  addressVariable: "OPENROUTER_BASE_URL",
  findModel(named, size, endpoint) {
    const claude = NEWEST_OF_FAMILY.get(named?.toLowerCase() ?? "")?.replace(/(\d)-(\d)/, "$1.$2")
    return findOnOpenRouter(claude ? `anthropic/${claude}` : named, size, endpoint)
  },
  findEndpoint: (env, _model, key) => keyedEndpoint(OPENROUTER, env, key, "https://openrouter.ai/api/v1"),
  baseUrlOf,
  async load(endpoint, idleMs) {
    const { chatProvider } = await import("./provider.ts")
    return chatProvider(endpoint, idleMs, ({ reasoning_effort: effort, ...body }) => ({
      ...body,
      ...(effort && { reasoning: { effort } }),
      // OpenRouter would cut the middle out of a prompt that is too long for a small model.
      plugins: [{ id: "context-compression", enabled: false }],
    }))
  },
}
