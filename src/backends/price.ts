import type { Usage } from "../engine/schema/answer.ts"

/** What a vendor charges besides its prices per token. They also apply to a price that the user gives. */
export interface Surcharges {
  /** A token that is written to the cache costs this many input tokens. The default is 1. */
  cacheWriteFactor?: number
  usdPerSearch?: number
}

/** A model's price, in dollars per million tokens. */
export interface Price extends Surcharges {
  input: number
  output: number
  cacheRead: number
  /** A prompt of more tokens than `above` multiplies the request's cost by `factor`, unless output has its own. */
  longPrompt?: { above: number; factor: number; outputFactor?: number }
}

export type Tokens = Omit<Usage, "costUsd">

export const NO_TOKENS: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 }

/** Adds the cost to a request's token counts. The cost is null if the price is unknown. */
export function priced(tokens: Tokens, price: Price | null, searches = 0): Usage {
  if (!price) return { ...tokens, costUsd: null }
  const { input, cacheRead, cacheWrite, output } = tokens
  const { cacheWriteFactor = 1, usdPerSearch = 0, longPrompt } = price
  const prompt = (input + cacheWrite * cacheWriteFactor) * price.input + cacheRead * price.cacheRead
  const isLong = longPrompt && input + cacheRead + cacheWrite > longPrompt.above
  const { factor, outputFactor = factor } = isLong ? longPrompt : { factor: 1 }
  return {
    ...tokens,
    costUsd: (prompt * factor + output * price.output * outputFactor) / 1e6 + searches * usdPerSearch,
  }
}

/** Whether the price is known and above zero. */
export function isPaid(price: Price | null | undefined): boolean {
  return price ? price.input + price.output > 0 : false
}
