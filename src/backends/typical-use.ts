import type { Tokens } from "./price.ts"

/** The token use of a typical agent. It is assumed, not measured, which is why an estimate is a wide range. */
const AGENT = { instructionTokens: 4000, mostReadTokens: 30_000, outputTokens: 4000, laterTurns: 3 }
const BYTES_PER_TOKEN = 4

/** The real cost is expected to lie within this factor of an estimate, either way. */
export const ESTIMATE_SPREAD = 2

/** Estimates the tokens that one agent uses on a target. `readableBytes` is the size of the files that it may read. */
export function typicalTokens(targetBytes: number, readableBytes = Infinity): Tokens {
  const read = Math.min(AGENT.mostReadTokens, readableBytes / BYTES_PER_TOKEN)
  const prompt = AGENT.instructionTokens + targetBytes / BYTES_PER_TOKEN + read
  return { input: 0, cacheWrite: prompt, cacheRead: prompt * AGENT.laterTurns, output: AGENT.outputTokens }
}
