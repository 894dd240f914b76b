import { z } from "zod"

/** Diff lines, each beginning with `+`, `-` or a space. `start` is where the first falls in the new file. */
export const Hunk = z.object({ start: z.number(), lines: z.array(z.string()) })
export type Hunk = z.infer<typeof Hunk>

/** One file of a diff. `note` says what the hunks cannot, such as a change of mode. */
export const ChangedFile = z.object({
  path: z.string(),
  status: z.enum(["added", "modified", "deleted", "renamed"]),
  from: z.string().nullable(),
  note: z.string(),
  hunks: z.array(Hunk),
})
export type ChangedFile = z.infer<typeof ChangedFile>

export const WHY_SECRET = "may hold secrets"
export const WHY_OWN = "a review's own output"

/** A changed file that is left out of the review. `withheld` keeps it from agents although `why` alone would not. */
export const Omission = z.object({ path: z.string(), why: z.string(), withheld: z.boolean().optional() })
export type Omission = z.infer<typeof Omission>

/** A task of the plan. `id` is its number there, or its position if the plan's numbers are missing or repeated. */
export const PlanTask = z.object({ id: z.string(), title: z.string(), path: z.string(), line: z.number() })
export type PlanTask = z.infer<typeof PlanTask>

/** What a snapshot of code holds besides its files' present text. */
export const Diff = z.object({
  files: z.array(ChangedFile),
  omitted: z.array(Omission),
  /** The commits' messages, oldest first. */
  messages: z.array(z.string()),
  /** The documents of the plan that the code should implement. */
  plan: z.array(z.object({ path: z.string(), text: z.string() })),
  tasks: z.array(PlanTask),
  partBytes: z.number(),
})
export type Diff = z.infer<typeof Diff>

/** The size of each part of a split diff: about 40,000 tokens, which one reviewer can read with care. */
export const PART_BYTES = 150_000

export const NO_DIFF: Diff = { files: [], omitted: [], messages: [], plan: [], tasks: [], partBytes: PART_BYTES }
