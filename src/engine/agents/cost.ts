import type { Usage } from "../schema/answer.ts"

/** Dollars per million tokens. */
export interface Price {
  input: number
  output: number
  cacheRead: number
  /** A prompt of more tokens than `above` multiplies the whole request's cost. */
  longPrompt?: { above: number; factor: number }
}

export type Tokens = Omit<Usage, "costUsd">

const CACHE_WRITE_FACTOR = 1.25
const USD_PER_SEARCH = 0.01

export function priced(tokens: Tokens, price: Price | null, searches = 0): Usage {
  if (!price) return { ...tokens, costUsd: null }
  const { input, cacheRead, cacheWrite, output } = tokens
  const perMillion =
    (input + cacheWrite * CACHE_WRITE_FACTOR) * price.input + cacheRead * price.cacheRead + output * price.output
  const long = price.longPrompt
  const factor = long && input + cacheRead + cacheWrite > long.above ? long.factor : 1
  return { ...tokens, costUsd: (perMillion * factor) / 1e6 + searches * USD_PER_SEARCH }
}
