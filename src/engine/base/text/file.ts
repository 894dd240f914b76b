import { readFile, stat } from "node:fs/promises"
import { codeOf, messageOf, UserError } from "../errors.ts"
import { decodeText } from "./decode.ts"

export const MOST_MEGABYTES = 5
export const MEGABYTE = 1024 * 1024

const REASONS: Record<string, string> = {
  ENOENT: "does not exist. Check the path.",
  ENOTDIR: "does not exist. Check the path.",
  EACCES: "cannot be read: permission denied. Check its permissions.",
  EPERM: "cannot be read: permission denied. Check its permissions.",
  ELOOP: "is a link that leads back to itself. Name the file that it should lead to.",
}

/** Reads a document of up to 5 MB. Every failure is a UserError that calls it `name`. */
export async function readTextFile(absolute: string, name: string): Promise<{ bytes: Uint8Array; text: string }> {
  const refuse = (error: unknown): never => {
    throw cannotRead(name, error)
  }
  const stats = await stat(absolute).catch(refuse)
  if (!stats.isFile()) {
    const kind = stats.isDirectory() ? "a folder" : "a pipe or a device"
    throw new UserError(`${name} is ${kind}, not a file. Save the text to a file and name that.`)
  }
  if (stats.size > MOST_MEGABYTES * MEGABYTE) {
    const size = Math.ceil((stats.size / MEGABYTE) * 10) / 10
    throw new UserError(`${name} is ${size} MB, over the limit of ${MOST_MEGABYTES} MB. Split it into smaller files.`)
  }
  const bytes = await readFile(absolute).catch(refuse)
  return { bytes, text: decodeText(bytes, name) }
}

export function cannotRead(name: string, error: unknown): UserError {
  return new UserError(`${name} ${REASONS[codeOf(error) ?? ""] ?? `cannot be read: ${messageOf(error)}`}`)
}
