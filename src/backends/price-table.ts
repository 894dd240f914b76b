import type { ModelPrice, PriceOptions } from "@pydantic/genai-prices"
import type { Price } from "./price.ts"

export interface ListedModel {
  price: Price
  contextTokens: number | null
}

/** The models that only their maker serves, so that the price holds behind any gateway. */
const CLOSED_MODEL = /^(gpt-\d|o\d|gemini-|grok-)/

function lookUp(id: string, options: PriceOptions): ListedModel | undefined {
  // The table is a megabyte, so it is loaded only when a price is needed from it.
  const { calcPrice }: typeof import("@pydantic/genai-prices") = require("@pydantic/genai-prices")
  const found = calcPrice({}, id, options)
  return found ? { price: priceOf(found.model_price), contextTokens: found.model.context_window ?? null } : undefined
}

function priceOf(rates: ModelPrice): Price {
  const [input, output, cacheRead, cacheWrite] = ["input", "output", "cache_read", "cache_write"].map((kind) => {
    const rate = rates[`${kind}_mtok`]
    return typeof rate === "number" ? { base: rate, tiers: [] } : rate
  })
  const price = { input: input?.base ?? 0, output: output?.base ?? 0, cacheRead: (cacheRead ?? input)?.base ?? 0 }
  const [tier, outputTier] = [input?.tiers.at(-1), output?.tiers.at(-1)]
  if (!price.input || !price.output) return price
  return {
    ...price,
    cacheWriteFactor: Math.max(1, (cacheWrite?.base ?? 0) / price.input),
    longPrompt: tier && {
      above: tier.start,
      factor: tier.price / price.input,
      outputFactor: (outputTier?.price ?? price.output) / price.output,
    },
  }
}

/**
 * Finds a model in the offline table of `@pydantic/genai-prices`: under the vendor if one is given, else under the
 * server's address. An open model on an unlisted server has no price, since it may well run on the user's own machine.
 */
export function listedModel(id: string, where: { vendor?: string; url?: string }): ListedModel | undefined {
  const bare = id.toLowerCase().replace(/^.*\//, "")
  const isClosed = CLOSED_MODEL.test(bare)
  const isHosted = where.url?.startsWith("https:")
  return (
    (where.vendor ? lookUp(id, { providerId: where.vendor }) : undefined) ??
    (isHosted ? lookUp(id, { providerApiUrl: where.url }) : undefined) ??
    (isClosed ? lookUp(bare, {}) : undefined)
  )
}
