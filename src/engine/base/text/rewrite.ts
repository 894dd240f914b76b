import { diffArrays } from "diff"
import { readSaved, withPlainLineEnds } from "./decode.ts"
import { encode } from "./encode.ts"
import { byteLines, LINE_END } from "./encoding.ts"

// The differ is quadratic in the lines changed. Past this, all between the first and last change counts as new.
const MOST_CHANGED_LINES = 2000

/** `text` in the form of `original`. Lines that did not change keep their bytes and their ends. */
export function rewriteText(original: Uint8Array, text: string, name: string): Uint8Array {
  const { encoding, bom, body, raw } = readSaved(original, name)
  const parts = raw.split(LINE_END)
  const before = parts.filter((_, index) => index % 2 === 0)
  const ends = parts.filter((_, index) => index % 2 === 1)
  const after = withPlainLineEnds(text).split("\n")
  const savedLines = encoding.startsWith("utf-16") ? [] : byteLines(body)
  const origins = originsOf(before, after)
  const usualEnd = commonest(ends) ?? "\n"

  const chunks = [bom]
  let lastEnd = ""
  for (const [index, line] of after.entries()) {
    const origin = origins.get(index) ?? -1
    const end = index === after.length - 1 ? "" : (ends[origin] ?? usualEnd)
    // An empty line's LF straight after a CR would read as one line end.
    lastEnd = lastEnd === "\r" && line === "" && end === "\n" ? "\r\n" : end
    chunks.push(savedLines[origin] ?? encode(line, encoding, name), encode(lastEnd, encoding, name))
  }
  return Buffer.concat(chunks)
}

/** For each unchanged line of `after`, its index in `before`. */
function originsOf(before: string[], after: string[]): Map<number, number> {
  const origins = new Map<number, number>()
  const shorter = Math.min(before.length, after.length)
  let head = 0
  for (; head < shorter && before[head] === after[head]; head++) origins.set(head, head)
  let tail = 0
  for (; head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail); tail++) {
    origins.set(after.length - 1 - tail, before.length - 1 - tail)
  }

  const middle = (lines: string[]): string[] => lines.slice(head, lines.length - tail)
  let from = head
  let to = head
  for (const change of diffArrays(middle(before), middle(after), { maxEditLength: MOST_CHANGED_LINES }) ?? []) {
    if (change.added) to += change.count
    else if (change.removed) from += change.count
    else for (let left = change.count; left > 0; left--) origins.set(to++, from++)
  }
  return origins
}

function commonest(values: string[]): string | undefined {
  return [...Map.groupBy(values, (value) => value).values()].sort((a, b) => b.length - a.length)[0]?.[0]
}
