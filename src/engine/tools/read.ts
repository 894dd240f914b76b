import { decodeText, isText } from "../base/text/decode.ts"
import { count } from "../base/text/printable.ts"
import type { Scope } from "../schema/backend.ts"
import type { ReadInput } from "./inputs.ts"
import { placeOf } from "./place.ts"

const MAX_FILE_MB = 20
const MAX_CHARACTERS = 48_000
const MAX_LINE = 4000

function clipped(line: string): string {
  return line.length > MAX_LINE ? `${line.slice(0, MAX_LINE)} [Line cut. search shows the text around a match.]` : line
}

async function textOnDisk(scope: Scope, path: string): Promise<string> {
  const { absolute, stats } = placeOf(scope, path)
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Use list_files.`)
  if (stats.size > MAX_FILE_MB * 1e6) throw new Error(`${path} is over ${MAX_FILE_MB} MB. Use search.`)
  const bytes = await Bun.file(absolute).bytes()
  if (bytes.length === 0) return ""
  if (!isText(bytes)) throw new Error(`${path} exists (${count(bytes.length, "byte")}), but is not text.`)
  return decodeText(bytes, path)
}

export async function readFile(scope: Scope, { path, start_line, end_line }: ReadInput): Promise<string> {
  const text = scope.planAt?.(path) ?? (await textOnDisk(scope, path))
  if (text === "") return `${path} is empty.`
  const lines = text.replace(/\n$/, "").split("\n")
  const first = Math.max(1, start_line ?? 1)
  const last = end_line && end_line > 0 ? Math.min(end_line, lines.length) : lines.length
  if (first > last) throw new Error(`That range is empty: ${path} has ${count(lines.length, "line")}.`)

  let shown = ""
  let next = first
  for (; next <= last && shown.length < MAX_CHARACTERS; next++) shown += `${next}\t${clipped(lines[next - 1] ?? "")}\n`
  if (next <= last) return `${shown}[Cut at line ${next - 1} of ${lines.length}. Go on with start_line ${next}.]`
  return last < lines.length ? `${shown}[The file has ${lines.length} lines.]` : shown
}
