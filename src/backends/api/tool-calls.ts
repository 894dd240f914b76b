import { parseJsonObject } from "../json.ts"
import type { ModelToolCall, UserMessage } from "./provider.ts"

/** Makes a call from arguments that came as JSON text. Some servers send no text for a call without arguments. */
export function toolCallOf(id: string, name: string, json: string): ModelToolCall {
  return { id, name, input: json.trim() ? parseJsonObject(json) : {} }
}

/** Returns a call's arguments to send back. Many servers fail on broken JSON in the history, so it is left out. */
export function argumentsOf({ input }: ModelToolCall): string {
  return JSON.stringify(input ?? {})
}

/** Returns a tool's result for a protocol that has no mark for an error and refuses an empty result. */
export function resultText({ text, isError }: UserMessage["results"][number]): string {
  return `${isError ? "Error: " : ""}${text || "(Nothing.)"}`.toWellFormed()
}

/** Joins the parts of a message that are not blank. */
export function joined(texts: readonly string[]): string {
  const said = texts.filter((text) => text.trim())
  return said.join("\n\n").toWellFormed()
}
