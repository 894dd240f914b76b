import type { ProviderDefinition } from "../api/provider.ts"
import { baseUrlOf, findEndpoint, HOSTED_URL } from "./endpoint.ts"
import { modelFinder } from "./model-names.ts"

/** Anthropic's Messages API, and any server that speaks it. */
export const ANTHROPIC: ProviderDefinition = {
  vendor: "Anthropic",
  keyVariable: "ANTHROPIC_API_KEY",
  addressVariable: "ANTHROPIC_BASE_URL",
  webSearchHost: new URL(HOSTED_URL).host,
  surcharges: { cacheWriteFactor: 1.25, usdPerSearch: 0.01 },
  findModel: modelFinder(),
  findEndpoint,
  baseUrlOf,
  load: async (endpoint, idleMs) => (await import("./provider.ts")).anthropicProvider(endpoint, idleMs),
}
