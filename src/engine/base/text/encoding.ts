import { isUtf8 } from "node:buffer"
import { type LegacyEncoding, legacyEncodings } from "./legacy-encoding.ts"

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | LegacyEncoding

/** A text file as it was saved. `raw` is the decoded `body`, with its original line ends. */
export type SavedText = { encoding: Encoding; bom: Uint8Array; body: Buffer; raw: string }

/** Why a file cannot be read as text. `what` completes the sentence "The file is …". */
export type Unreadable = { what: string }

export const LINE_END = /(\r\n|\r|\n)/

const SIGNATURES: [string, string][] = [
  ["%PDF-", "a PDF document"],
  ["PK\x03\x04", "a Word document or another zip archive"],
  ["\xd0\xcf\x11\xe0", "an Office document"],
  ["{\\rtf", "an RTF document"],
  ["\x89PNG", "a PNG image"],
  ["\xff\xd8\xff", "a JPEG image"],
  ["GIF87a", "a GIF image"],
  ["GIF89a", "a GIF image"],
  ["\x1f\x8b", "a gzip archive"],
  ["\x7fELF", "a program"],
  ["\xff\xfe\0\0", "encoded as UTF-32"],
  ["\0\0\xfe\xff", "encoded as UTF-32"],
]
const BOMS: [string, Encoding][] = [
  ["\xef\xbb\xbf", "utf-8"],
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
]
const BINARY: Unreadable = { what: "a binary file" }
const SAMPLE = 65_536

/** Detects a file's encoding and decodes it. */
export function detectEncoding(bytes: Uint8Array): SavedText | Unreadable {
  const all = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const head = all.toString("latin1", 0, 8)
  const signature = SIGNATURES.find(([start]) => head.startsWith(start))
  if (signature) return { what: signature[1] }

  const [mark, marked] = BOMS.find(([start]) => head.startsWith(start)) ?? ["", undefined]
  const body = all.subarray(mark.length)
  const encoding = marked ?? (body.includes(0) ? utf16Order(body) : byteEncoding(body))
  if (!encoding) return BINARY
  const raw = encoding === "utf-8" ? decodeMostlyUtf8(body) : decodeStrictly(body, encoding)
  if (raw === undefined) return marked ? { what: "damaged UTF-16" } : BINARY
  if (looksBinary(raw)) return BINARY
  return { encoding, bom: all.subarray(0, mark.length), body, raw }
}

export function decodeStrictly(bytes: Uint8Array, encoding: Encoding): string | undefined {
  try {
    return new TextDecoder(encoding as Bun.Encoding, { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    return undefined
  }
}

/** Splits bytes into lines, without their line ends. It does not work on UTF-16. */
export function byteLines(body: Buffer): Buffer[] {
  return body
    .toString("latin1")
    .split(LINE_END)
    .filter((_, index) => index % 2 === 0)
    .map((line) => Buffer.from(line, "latin1"))
}

/** Decodes UTF-8, reading invalid lines as Windows-1252, since another program may have appended them that way. */
function decodeMostlyUtf8(body: Buffer): string {
  if (isUtf8(body)) return body.toString("utf8")
  return body.toString("latin1").replace(/[^\r\n]+/g, (line) => {
    const bytes = Buffer.from(line, "latin1")
    return isUtf8(bytes) ? bytes.toString("utf8") : (decodeStrictly(bytes, "windows-1252") ?? line)
  })
}

/** Detects UTF-16 without a byte-order mark. Any text has some ASCII, whose zero bytes show the byte order. */
function utf16Order(body: Buffer): Encoding | undefined {
  const size = Math.min(body.length, SAMPLE)
  const isAscii = (byte = 0): boolean => byte === 10 || byte === 13 || (byte >= 32 && byte < 127)
  let little = 0
  let big = 0
  for (let at = 0; at + 1 < size; at += 2) {
    if (body[at + 1] === 0 && isAscii(body[at])) little++
    if (body[at] === 0 && isAscii(body[at + 1])) big++
  }
  if (Math.max(little, big) < Math.max(Math.min(2, size / 2), size / 100, 3 * Math.min(little, big))) return undefined
  return little > big ? "utf-16le" : "utf-16be"
}

function byteEncoding(body: Buffer): Encoding | undefined {
  if (isUtf8(body)) return "utf-8"
  const foreign = byteLines(body).filter((line) => line.some((byte) => byte > 127))
  if (foreign.filter((line) => isUtf8(line)).length * 2 >= foreign.length) return "utf-8"
  if (looksBinary(body.toString("latin1", 0, SAMPLE))) return undefined
  return legacyEncodings(foreign).find((encoding) => decodeStrictly(body, encoding) !== undefined) ?? "windows-1252"
}

function looksBinary(raw: string): boolean {
  const sample = raw.slice(0, SAMPLE)
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the ones that text does not use
  return raw.includes("\0") || amountOf(sample, /[\x01-\x07\x0e-\x1a\x1c-\x1f]+/g) > Math.max(2, sample.length / 20)
}

function amountOf(text: string, pattern: RegExp): number {
  return text.length - text.replace(pattern, "").length
}
