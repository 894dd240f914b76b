import { z } from "zod"

export const SEEN_IN = ["checks", "plan", "code"] as const
export type SeenIn = (typeof SEEN_IN)[number]

const Words = z.string().regex(/[\p{L}\p{N}]/u, "must hold a letter or a digit")
const Sign = z.string().regex(/[^\s`*_]/, "must not be empty")
const Signs = z
  .array(
    z.array(Sign, 'must be a group of signs, such as ["twice", "double"]').min(1, "must hold a sign"),
    'must be a list of groups, such as [["twice", "double"], ["retry"]]',
  )
  .min(1, "must hold a group")
export type Signs = z.infer<typeof Signs>

export const Defect = z.strictObject({
  id: Words,
  kind: Words,
  seen_in: z.enum(SEEN_IN, 'must be "checks", "plan" or "code"'),
  quote: Words,
  description: Words,
  signs: Signs,
  examples: z.array(Words).default([]),
  near_misses: z.array(Words).default([]),
})
export type Defect = z.infer<typeof Defect>

/** A case's `answers.toml`. A `fair` point is debatable: raising it is neither a catch nor a false finding. */
export const Answers = z.strictObject({
  version: z.literal(1, "must be 1, the only version that this review-tui reads"),
  defect: z.array(Defect, "must be written as [[defect]]").default([]),
  fair: z.array(z.strictObject({ description: Words, signs: Signs }), "must be written as [[fair]]").default([]),
})
export type Answers = z.infer<typeof Answers>
