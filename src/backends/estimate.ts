import type { CallHooks } from "../engine/schema/backend.ts"
import { isPaid, type Price, priced } from "./price.ts"

const CHARACTERS_PER_TOKEN = 3.5

/** The output that is set aside for one response, with its thinking. Most responses are shorter. */
const LIKELY_OUTPUT_TOKENS = 8000

/** Estimates the tokens of a prompt or of a part of one. */
export function estimateTokens(content: unknown): number {
  return Math.round(JSON.stringify(content).length / CHARACTERS_PER_TOKEN)
}

/** Waits until the spend limit has room for a request with this many uncached and cached prompt tokens. */
export async function reserveRequest(
  hooks: CallHooks,
  price: Price | null,
  prompt: { fresh: number; cached: number },
): Promise<void> {
  if (!isPaid(price)) return
  const tokens = { input: 0, cacheWrite: prompt.fresh, cacheRead: prompt.cached, output: LIKELY_OUTPUT_TOKENS }
  await hooks.reserve?.(priced(tokens, price).costUsd ?? 0)
}
