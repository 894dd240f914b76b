import { z } from "zod"

// A later version may add or change fields. Success rests on the event's type alone.
const text = z.string().catch("")
const amount = z.number().catch(0)

const CodexItem = z.object({
  type: z.string(),
  text,
  message: text,
  command: text,
  aggregated_output: text,
  exit_code: z.number().nullable().catch(null),
  query: text,
  action: z.object({ url: text }).catch({ url: "" }),
})
export type CodexItem = z.infer<typeof CodexItem>

const CodexUsage = z.object({
  input_tokens: amount,
  cached_input_tokens: amount,
  cache_write_input_tokens: amount,
  output_tokens: amount,
})
export type CodexUsage = z.infer<typeof CodexUsage>

/** The lines of `exec --json` that we read. */
export const CodexEvent = z.discriminatedUnion("type", [
  z.object({ type: z.enum(["item.started", "item.updated", "item.completed"]), item: CodexItem }),
  z.object({ type: z.literal("error"), message: text }),
  z.object({ type: z.literal("turn.failed"), error: z.object({ message: text }).catch({ message: "" }) }),
  z.object({ type: z.literal("turn.completed"), usage: CodexUsage.nullable().catch(null) }),
])

const WRAPPED = /^\S*\/(?:ba|z|da)?sh -l?c ((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+)$/s
const QUOTED = /'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs

/**
 * Removes the shell wrapper from a command. Codex reports `/bin/bash -c 'ls src'`, but the agent will cite `ls src`.
 */
export function unwrapCommand(command: string): string {
  const word = command.match(WRAPPED)?.[1]
  return word?.replace(QUOTED, (_, single, double, escaped) => single ?? escaped ?? unescaped(double)) ?? command
}

const unescaped = (text: string): string => text.replace(/\\([$`"\\])/g, "$1")
