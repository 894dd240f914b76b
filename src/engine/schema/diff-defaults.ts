import type { Diff } from "./diff.ts"

/** About 40,000 tokens: what one reviewer reads with care. */
export const PART_BYTES = 150_000

export const NO_DIFF: Diff = { files: [], omitted: [], messages: [], plan: [], tasks: [], partBytes: PART_BYTES }
