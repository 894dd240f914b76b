import { z } from "zod"

/** Each line begins with `+`, `-` or a space. `start` is the number that its first line has, or would have, now. */
export const Hunk = z.object({ start: z.number(), lines: z.array(z.string()) })
export type Hunk = z.infer<typeof Hunk>

/** `note` says what the hunks cannot, such as a change of mode. */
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

export const Omission = z.object({ path: z.string(), why: z.string() })
export type Omission = z.infer<typeof Omission>

/** `id` is the plan's own, or the task's position where those are missing or repeated. */
export const PlanTask = z.object({ id: z.string(), title: z.string(), path: z.string(), line: z.number() })
export type PlanTask = z.infer<typeof PlanTask>

/** What a snapshot of code holds besides its files' present text. */
export const Diff = z.object({
  files: z.array(ChangedFile),
  omitted: z.array(Omission),
  /** The commits' messages, oldest first. */
  messages: z.array(z.string()),
  /** The documents of the plan that it is held against. */
  plan: z.array(z.object({ path: z.string(), text: z.string() })),
  tasks: z.array(PlanTask),
  partBytes: z.number(),
})
export type Diff = z.infer<typeof Diff>
