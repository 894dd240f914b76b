import { z } from "zod"

// A later version may add or change fields. Success rests on the event's type alone.
const text = z.string().catch("")
const amount = z.number().catch(0)

const Item = z.object({
  type: z.string(),
  text,
  message: text,
  command: text,
  aggregated_output: text,
  exit_code: z.number().nullable().catch(null),
  query: text,
  action: z.object({ url: text }).catch({ url: "" }),
})
export type Item = z.infer<typeof Item>

const Counts = z.object({
  input_tokens: amount,
  cached_input_tokens: amount,
  cache_write_input_tokens: amount,
  output_tokens: amount,
})
export type Counts = z.infer<typeof Counts>

/** The lines of `exec --json` that mean something to us. */
export const CodexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["item.started", "item.updated", "item.completed"]), item: Item }),
  z.object({ type: z.literal("error"), message: text }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: text }).catch({ message: "" }) }),
  z.object({ type: z.literal("turn.completed"), usage: Counts.nullable().catch(null) }),
])
