import { messageOf } from "../base/errors.ts"
import { search } from "../repo/search.ts"
import type { Scope } from "../schema/backend.ts"
import type { ToolCall } from "./catalogue.ts"
import type { SearchInput } from "./inputs.ts"
import { listFolder } from "./list.ts"
import { placeOf } from "./place.ts"
import { readFile } from "./read.ts"

export type Lookup = Extract<ToolCall, { name: "read_file" | "list_files" | "search" }>

export interface ToolResult {
  text: string
  isError: boolean
}

const SEARCH_PAGE = 80

async function searchLines(scope: Scope, input: SearchInput, signal: AbortSignal): Promise<string> {
  const skip = Math.max(0, input.offset ?? 0)
  const limit = skip + SEARCH_PAGE
  const path = placeOf(scope, input.path || ".").relative
  const query = { pattern: input.pattern, literal: input.literal ?? false, glob: input.glob ?? null, path, limit }
  const found = await search(scope.root, scope.hidden, query, signal)
  if ("error" in found) throw new Error(`${found.error}\nFor plain text, set literal to true.`)
  const lines = found.matches.slice(skip).map((match) => `${match.path}:${match.line}: ${match.text}`)
  if (found.end === "limit") lines.push(`[Cut: there are more. Narrow the search, or go on with offset ${limit}.]`)
  if (found.end === "time") lines.push("[Cut: the search took too long. Narrow it with path or glob.]")
  return lines.join("\n") || "No matches."
}

function perform(scope: Scope, { name, input }: Lookup, signal: AbortSignal): Promise<string> {
  if (name === "read_file") return readFile(scope, input)
  return name === "list_files" ? listFolder(scope, input) : searchLines(scope, input, signal)
}

/** A refusal or a missing file is something for the agent to know, not a fault of its answer. */
export function look(scope: Scope, lookup: Lookup, signal: AbortSignal): Promise<ToolResult> {
  return perform(scope, lookup, signal).then(
    (text) => ({ text, isError: false }),
    (error) => ({ text: messageOf(error), isError: true }),
  )
}

export function describeLookup({ name, input }: Lookup): string {
  if (name === "read_file") {
    const range = input.start_line || input.end_line ? `:${input.start_line ?? 1}-${input.end_line ?? ""}` : ""
    return `read ${input.path}${range}`
  }
  const where = [input.path, input.glob].filter(Boolean).join(" ")
  return name === "list_files" ? `list ${where || "."}` : `search "${input.pattern}"${where && ` in ${where}`}`
}
