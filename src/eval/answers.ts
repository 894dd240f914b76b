import { z } from "zod"

export const SEEN_IN = ["checks", "plan", "code", "run"] as const
export type SeenIn = (typeof SEEN_IN)[number]

const NonBlank = z.string().regex(/[\p{L}\p{N}]/u, "must hold a letter or a digit")
const Keyword = z.string().regex(/[^\s`*_]/, "must not be empty")
const KeywordGroups = z
  .array(
    z.array(Keyword, 'must be a group of signs, such as ["twice", "double"]').min(1, "must hold a sign"),
    'must be a list of groups, such as [["twice", "double"], ["retry"]]',
  )
  .min(1, "must hold a group")
export type KeywordGroups = z.infer<typeof KeywordGroups>

export const Defect = z.strictObject({
  id: NonBlank,
  kind: NonBlank,
  seen_in: z.enum(SEEN_IN, 'must be "checks", "plan", "code" or "run"'),
  quote: NonBlank,
  description: NonBlank,
  signs: KeywordGroups,
  examples: z.array(NonBlank).default([]),
  near_misses: z.array(NonBlank).default([]),
})
export type Defect = z.infer<typeof Defect>

/**
 * A case's `answers.toml`. `signs` are groups of keywords, and a finding matches if it has one from every group. A
 * `fair` point is debatable: raising it is neither a catch nor a false finding.
 */
export const Answers = z.strictObject({
  version: z.literal(1, "must be 1, the only version that this review-tui reads"),
  defect: z.array(Defect, "must be written as [[defect]]").default([]),
  fair: z
    .array(z.strictObject({ description: NonBlank, signs: KeywordGroups }), "must be written as [[fair]]")
    .default([]),
})
export type Answers = z.infer<typeof Answers>
