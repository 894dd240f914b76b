import { diffArrays } from "diff/lib/diff/array.js"
import { UserError } from "../errors.ts"
import { readSaved, withPlainLineEnds } from "./decode.ts"
import { byteLines, decodeStrictly, type Encoding, LINE_END } from "./encoding.ts"

// Diffing is quadratic in the changed lines. Past this limit, every line from the first change to the last is new.
const MOST_CHANGED_LINES = 2000

/** Encodes `text` with the encoding and line ends of `original`. Unchanged lines keep their exact bytes. */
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
    // An empty line's LF straight after a CR would merge with it into one line end, so CRLF is written instead.
    lastEnd = lastEnd === "\r" && line === "" && end === "\n" ? "\r\n" : end
    chunks.push(savedLines[origin] ?? encode(line, encoding, name), encode(lastEnd, encoding, name))
  }
  return Buffer.concat(chunks)
}

/** Maps the index of each unchanged line in `after` to its index in `before`. */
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

const tables = new Map<Encoding, Map<string, number[]>>()

function encode(text: string, encoding: Encoding, name: string): Uint8Array {
  if (encoding === "utf-8") return Buffer.from(text)
  if (encoding === "utf-16le") return Buffer.from(text.toWellFormed(), "utf16le")
  if (encoding === "utf-16be") return Buffer.from(text.toWellFormed(), "utf16le").swap16()
  const table = tables.get(encoding) ?? tableOf(encoding)
  tables.set(encoding, table)
  return Uint8Array.from([...text].flatMap((character) => table.get(character) ?? refuse(character, encoding, name)))
}

/** Builds an encoding table by decoding every one- and two-byte sequence, since the platform can only decode these. */
function tableOf(encoding: Encoding): Map<string, number[]> {
  const table = new Map<string, number[]>()
  const add = (bytes: number[]): boolean => {
    const character = decodeStrictly(Uint8Array.from(bytes), encoding)
    if (character !== undefined && !table.has(character)) table.set(character, bytes)
    return character !== undefined
  }
  const everyByte = Array.from({ length: 256 }, (_, byte) => byte)
  // Big5's Hong Kong extension, below 0xA1, repeats common characters with codes that other programs cannot read.
  const leads = everyByte.filter((byte) => !add([byte]) && (encoding !== "big5" || byte >= 0xa1))
  for (const lead of leads) for (const trail of everyByte.slice(0x40)) add([lead, trail])
  return table
}

function refuse(character: string, encoding: Encoding, name: string): never {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")
  throw new UserError(
    `${name} is saved as ${encoding}, which cannot hold "${character}" (U+${code}). ` +
      "Do without that character, or save the file as UTF-8.",
  )
}
