import type { Exchange } from "../../engine/state/threads.ts"
import type { Pane, Panes } from "../state/live.ts"
import { field, fieldLabel } from "./field.ts"
import { hangingIndent, sections } from "./layout.ts"
import { bad, bold, dim, special } from "./style.ts"

/** Draws questions with their answers. An answer that is still being written comes from `panes`. */
export function threadLines(thread: readonly Exchange[], panes: Panes, width: number): string[] {
  return sections(
    ...thread.map((exchange) => [
      ...field("You", exchange.question, width, bold),
      ...answerLines(exchange, panes.get(exchange.key), width),
    ]),
  )
}

function answerLines({ answer, failure }: Exchange, pane: Pane | undefined, width: number): string[] {
  const label = fieldLabel("Answer", special)
  if (answer !== undefined) return hangingIndent(label, answer.trim() || "The answer was empty.", width)
  if (failure !== undefined) return hangingIndent(label, `No answer: ${failure} (R asks again)`, width, bad)
  if (!pane || pane.endedAt !== null) return [label + dim("not answered yet")]
  const written = summarySoFar(pane.toolInput)
  if (written) return hangingIndent(label, `${written}▌`, width)
  const last = pane.entries.at(-1)
  if (last?.kind === "text") return hangingIndent(label, `${last.text.toWellFormed()}▌`, width, dim)
  return hangingIndent(label, `${!last || last.kind === "thinking" ? "thinking" : last.text}…`, width, dim)
}

/** Reads the last `summary` string out of JSON that may break off anywhere. */
export function summarySoFar(json: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a JSON string cannot hold these, so the match ends there
  const strings = json.matchAll(/"summary"\s*:\s*"((?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*)/g)
  const [, written = ""] = [...strings].at(-1) ?? []
  return (JSON.parse(`"${written}"`) as string).toWellFormed()
}
