import { z } from "zod"
import { Comment } from "./comment.ts"
import { Severity } from "./findings.ts"
import { Topic } from "./inquiry.ts"

/** Everything that a person can tell a run. */
export const Command = z.discriminatedUnion("type", [
  /** Decides findings at triage. The state `fixed` means that the user fixed them by hand. */
  z.object({
    type: z.literal("decide"),
    ids: z.array(z.string()),
    state: z.enum(["accepted", "rejected", "skipped", "fixed"]),
  }),
  z.object({ type: z.literal("verify"), ids: z.array(z.string()) }),
  /** Takes back the user's last `decide` or `verify`. */
  z.object({ type: z.literal("undo") }),
  /** A note for the fixer, or the reason for a rejection. */
  z.object({ type: z.literal("note"), id: z.string(), text: z.string() }),
  z.object({
    type: z.literal("add"),
    severity: Severity,
    title: z.string(),
    path: z.string(),
    line: z.number().nullable(),
  }),
  /** Adds a comment on a passage as a finding, or changes the comment `id`. */
  z.object({ type: z.literal("comment"), id: z.string().nullable(), comment: Comment }),
  z.object({ type: z.literal("remove-comment"), id: z.string() }),
  z.object({ type: z.literal("split"), id: z.string() }),
  /** Puts a question to the explainer. */
  z.object({ type: z.literal("ask"), topic: Topic, question: z.string() }),
  z.object({ type: z.literal("close-triage") }),
  /** Closes triage and fixes the accepted findings, although none of them blocks. */
  z.object({ type: z.literal("fix-minors") }),
  z.object({ type: z.literal("retry") }),
  z.object({ type: z.literal("approve"), edits: z.array(z.string()) }),
  /** Replaces the new text of a proposed edit. */
  z.object({ type: z.literal("amend"), edit: z.string(), text: z.string() }),
  z.object({ type: z.literal("send-back"), note: z.string() }),
  /** Drops the fix under way and returns to triage. */
  z.object({ type: z.literal("cancel-fix") }),
  z.object({ type: z.literal("reply"), question: z.string(), answer: z.string() }),
  z.object({ type: z.literal("continue") }),
  /** Restores the text of the best round. */
  z.object({ type: z.literal("restore") }),
  /** Marks the findings `ids` as fixed by the author's revision, which the next round reviews. */
  z.object({ type: z.literal("revise"), ids: z.array(z.string()) }),
  /** Replaces the plan with a fresh one, written from its goal and its blockers. */
  z.object({ type: z.literal("redraft") }),
  z.object({ type: z.literal("permit"), id: z.string(), allowed: z.boolean() }),
  z.object({ type: z.literal("end") }),
  z.object({ type: z.literal("sign-off") }),
])
export type Command = z.infer<typeof Command>
export type CommandOf<Type extends Command["type"]> = Extract<Command, { type: Type }>
