import { UserError } from "../errors.ts"
import { type Saved, sniff } from "./encoding.ts"

/** The file's text with `\n` line ends and no byte-order mark. */
export function decodeText(bytes: Uint8Array, name: string): string {
  return withPlainLineEnds(readSaved(bytes, name).raw)
}

/** Whether `decodeText` can read these bytes. */
export function isText(bytes: Uint8Array): boolean {
  return "raw" in sniff(bytes)
}

export function readSaved(bytes: Uint8Array, name: string): Saved {
  const saved = sniff(bytes)
  if ("what" in saved) throw new UserError(`${name} is ${saved.what}. Save it as UTF-8 text or Markdown first.`)
  return saved
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n")
}
