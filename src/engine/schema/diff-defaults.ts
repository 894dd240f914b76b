import type { Diff } from "./diff.ts"

/** The size of each part of a split diff: about 40,000 tokens, which one reviewer can read with care. */
export const PART_BYTES = 150_000

export const NO_DIFF: Diff = { files: [], omitted: [], messages: [], plan: [], tasks: [], partBytes: PART_BYTES }
