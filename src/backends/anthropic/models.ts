import type { ModelSize } from "../../engine/schema/backend.ts"
import { type ModelFacts, unknownModel } from "../api/model.ts"
import type { Price } from "../price.ts"

type Listing = Pick<ModelFacts, "price" | "contextTokens" | "maxOutputTokens"> & { thinking: "adaptive" | "budget" }

function listed(input: number, output: number, cacheRead: number, longPrompt?: Price["longPrompt"]): Listing {
  const price = { input, output, cacheRead, longPrompt }
  return { price, contextTokens: 1_000_000, maxOutputTokens: 64_000, thinking: "adaptive" }
}

/** Anthropic's list prices of 10 December 2026. */
const MODELS = new Map<string, Listing>([
  ["claude-fable-5-2", listed(8, 40, 0.2)],
  ["claude-opus-5-6", listed(4, 20, 0.2)],
  ["claude-opus-5-5", listed(4, 20, 0.2)],
  ["claude-sonnet-5-6", listed(2, 10, 0.1)],
  ["claude-sonnet-5-5", listed(2, 10, 0.1)],
  ["claude-haiku-5-5", listed(0.1, 0.5, 0.01, { above: 100_000, factor: 5 })],
  ["claude-opus-4-8", listed(5, 25, 0.5)],
  ["claude-sonnet-4-6", listed(3, 15, 0.3)],
  ["claude-haiku-4-5", { ...listed(1, 5, 0.1), contextTokens: 200_000, maxOutputTokens: 32_000, thinking: "budget" }],
])

const NEWEST_OF_FAMILY = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
  ["fable", "claude-fable-5-2"],
])

export const FAMILY_OF_SIZE: Record<ModelSize, string> = { small: "haiku", standard: "sonnet", large: "opus" }

/** Finds a model's listing, ignoring a date at the end of its id. */
const listingOf = (id: string): Listing | undefined => MODELS.get(id.replace(/[-@]\d{8}$/, ""))

/** Looks up a model by id or family. If none is named, it takes the newest of the family of that size. */
export function findModel(named: string | null, size: ModelSize): ModelFacts {
  const name = named ?? FAMILY_OF_SIZE[size]
  const id = NEWEST_OF_FAMILY.get(name.toLowerCase()) ?? name
  const listing = listingOf(id)
  return listing ? { ...listing, id, isKnown: true, caches: true } : unknownModel(id)
}

/** Says how a model is asked to think. An unlisted model is not asked to. */
export function thinkingOf(id: string): Listing["thinking"] | undefined {
  return listingOf(id)?.thinking
}
