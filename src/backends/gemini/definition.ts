import { keyedEndpoint, keyIn } from "../api/endpoint.ts"
import type { ProviderDefinition } from "../api/provider.ts"
import { vendorModelFinder } from "../api/vendor-model.ts"

/** Google's Gemini API. */
export const GEMINI: ProviderDefinition = {
  vendor: "Google",
  keyVariable: "GEMINI_API_KEY",
  addressVariable: "GOOGLE_GEMINI_BASE_URL",
  detectedBy: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  findModel: vendorModelFinder("google", {
    small: "gemini-3.5-flash-lite",
    standard: "gemini-3.8-flash",
    large: "gemini-4-argon",
  }),
  findEndpoint(env, _model, key) {
    const credential = key ?? keyIn(env, "GEMINI_API_KEY") ?? keyIn(env, "GOOGLE_API_KEY") ?? null
    return keyedEndpoint(GEMINI, env, credential, "https://generativelanguage.googleapis.com")
  },
  baseUrlOf: (address) => address.replace(/(\/v1(beta)?)?\/*$/, ""),
  async load({ baseUrl, credential }, idleMs) {
    const { geminiProvider } = await import("./provider.ts")
    return geminiProvider({ vertexai: false, apiKey: credential?.value, apiVersion: "v1beta" }, baseUrl, idleMs)
  },
}
