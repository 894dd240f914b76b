import type { ModelSize } from "../../engine/schema/backend.ts"
import { claudeModel } from "../anthropic/models.ts"
import { listedModel } from "../price-table.ts"
import { type ModelFacts, unknownModel } from "./model.ts"
import type { ProviderDefinition } from "./provider.ts"

/** The models that reason before they answer. Their reasoning counts as output, so they need more room for it. */
const REASONS = /(^|\/)(gpt-([5-9]|\d\d)(?!.*-chat)|o\d|gemini-(2\.5|[3-9]))/

export function reasons(id: string): boolean {
  return REASONS.test(id)
}

/** Looks up any vendor's model by its id. `vendor` is the name of the server in the table of prices. */
export function vendorModel(id: string, where: { vendor?: string; url?: string }): ModelFacts {
  const claude = claudeModel(id)
  if (claude) return claude
  const listed = listedModel(id, where)
  return {
    ...unknownModel(id),
    ...(reasons(id) && { maxOutputTokens: 64_000 }),
    ...(listed && { ...listed, isKnown: true, caches: true }),
  }
}

/** Makes the look-up of models for a vendor that has a default model of each size. */
export function vendorModelFinder(vendor: string, bySize: Record<ModelSize, string>): ProviderDefinition["findModel"] {
  return (named, size, endpoint) => vendorModel(named ?? bySize[size], { vendor, url: endpoint?.baseUrl })
}
