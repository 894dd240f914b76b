import type { StreamEvent } from "../api/provider.ts"

/** Converts an OpenAI-style count, whose `prompt` includes the tokens read from the cache and those written to it. */
export function usageEvent(
  prompt: number | undefined,
  output: number | undefined,
  details: { cached_tokens?: number | null; cache_write_tokens?: number | null } | null | undefined,
): StreamEvent[] {
  // Some servers send zeros where they have not counted, and the estimate then stands.
  if (!prompt) return []
  const cacheRead = details?.cached_tokens ?? 0
  const cacheWrite = details?.cache_write_tokens ?? 0
  const tokens = { input: Math.max(0, prompt - cacheRead - cacheWrite), cacheRead, cacheWrite, output }
  return [{ type: "usage", tokens, isFinal: Boolean(output) }]
}
