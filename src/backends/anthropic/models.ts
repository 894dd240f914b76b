import type { ModelSize } from "../../engine/schema/backend.ts"
import type { Effort } from "../../engine/schema/settings.ts"
import { type ModelFacts, unknownModel } from "../api/model.ts"
import type { Price } from "../price.ts"

interface Listing extends Pick<ModelFacts, "contextTokens" | "maxOutputTokens"> {
  price: Price
  thinking: "adaptive" | "budget"
  lacksXhigh?: boolean
}

function listed(input: number, output: number, cacheRead: number, longPrompt?: Price["longPrompt"]): Listing {
  const price = { input, output, cacheRead, longPrompt, cacheWriteFactor: 1.25 }
  return { price, contextTokens: 1_000_000, maxOutputTokens: 64_000, thinking: "adaptive" }
}

const ON_A_BUDGET = { contextTokens: 200_000, maxOutputTokens: 32_000, thinking: "budget" } as const

/** Anthropic's list prices of December 2026. */
const MODELS = new Map<string, Listing>([
  ["claude-fable-5-2", listed(8, 40, 0.2)],
  ["claude-fable-5-1", listed(10, 50, 0.25)],
  ["claude-fable-5", listed(10, 50, 1)],
  ["claude-opus-5-6", listed(4, 20, 0.2)],
  ["claude-opus-5-5", listed(4, 20, 0.2)],
  ["claude-opus-5", listed(5, 25, 0.5)],
  ["claude-opus-4-8", listed(5, 25, 0.5)],
  ["claude-opus-4-7", listed(5, 25, 0.5)],
  ["claude-opus-4-6", { ...listed(5, 25, 0.5), lacksXhigh: true }],
  ["claude-opus-4-5", { ...listed(5, 25, 0.5), ...ON_A_BUDGET }],
  ["claude-sonnet-5-6", listed(2, 10, 0.1)],
  ["claude-sonnet-5-5", listed(2, 10, 0.1)],
  ["claude-sonnet-5", listed(2, 10, 0.2)],
  ["claude-sonnet-4-6", { ...listed(3, 15, 0.3), lacksXhigh: true }],
  ["claude-sonnet-4-5", { ...listed(3, 15, 0.3), ...ON_A_BUDGET }],
  ["claude-haiku-5-5", listed(0.1, 0.5, 0.01, { above: 100_000, factor: 5 })],
  ["claude-haiku-4-5", { ...listed(1, 5, 0.1), ...ON_A_BUDGET }],
])

export const NEWEST_OF_FAMILY = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
  ["fable", "claude-fable-5-2"],
])

export const FAMILY_OF_SIZE: Record<ModelSize, string> = { small: "haiku", standard: "sonnet", large: "opus" }

/** Splits an id such as `us.anthropic.claude-opus-4-6-v1:0` or `anthropic/claude-opus-4.6` into prefix and name. */
const ID = /^(.*[./])?(claude-[a-z]+-\d(?:[-.]\d)?)(?:[-@]\d{8}|[-@]latest|@default)?(?:-v\d)?(?::\w+)?$/i
/** Bedrock charges a tenth more for a model that is tied to one part of the world. */
const REGIONAL = { prefix: /(^|\/)(?!global)[a-z-]+\.anthropic\.$/, factor: 1.1 }

function listingOf(id: string): Listing | undefined {
  return MODELS.get(id.match(ID)?.[2]?.toLowerCase().replace(".", "-") ?? "")
}

/** Looks up a Claude model by its id on any platform. Returns undefined for any other model. */
export function claudeModel(id: string): ModelFacts | undefined {
  const listing = listingOf(id)
  if (!listing) return undefined
  const [, prefix = "", name = ""] = id.match(ID) ?? []
  const { price, contextTokens, maxOutputTokens } = listing
  const by = REGIONAL.prefix.test(prefix) ? REGIONAL.factor : 1
  return {
    id,
    isKnown: true,
    caches: true,
    contextTokens,
    maxOutputTokens,
    price: { ...price, input: price.input * by, output: price.output * by, cacheRead: price.cacheRead * by },
    // Models from 5 on have safety classifiers, and Anthropic advises sending what they decline to Opus 4.8.
    afterRefusal: /[a-z]-5/.test(name) ? `${prefix}claude-opus-4${name.includes(".") ? "." : "-"}8` : undefined,
  }
}

/** Looks up a model by id or family. If none is named, it takes the newest of the family of that size. */
export function findModel(named: string | null, size: ModelSize): ModelFacts {
  const name = named ?? FAMILY_OF_SIZE[size]
  const id = NEWEST_OF_FAMILY.get(name.toLowerCase()) ?? name
  return claudeModel(id) ?? unknownModel(id)
}

/** Says how a model is asked to think. An unlisted model is not asked to. */
export function thinkingOf(id: string): Listing["thinking"] | undefined {
  return listingOf(id)?.thinking
}

/** Returns the nearest effort that a model takes. A model that thinks on a budget takes none. */
export function effortFor(id: string, effort: Effort | undefined): Effort | undefined {
  const listing = listingOf(id)
  if (listing?.thinking === "budget") return undefined
  return effort === "xhigh" && listing?.lacksXhigh ? "high" : effort
}
