import { accessSync, constants, existsSync, mkdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs"
import { dirname, resolve } from "node:path"
import { messageOf, UserError } from "../base/errors.ts"
import { decodeText } from "../base/text/decode.ts"
import { sha256 } from "../base/text/hash.ts"
import { rewriteText } from "../base/text/rewrite.ts"
import type { FileChange } from "../schema/events.ts"
import { writeAtomically } from "./atomic.ts"

export type Content = FileChange["before"]

/** Returns the absolute path of the file behind any symlink, so that writing to it keeps the link. */
export function realFile(root: string, path: string): string {
  const absolute = resolve(root, path)
  return existsSync(absolute) ? realpathSync(absolute) : absolute
}

function contentOf(bytes: Uint8Array): Content {
  return { sha256: sha256(bytes), base64: Buffer.from(bytes).toString("base64") }
}

export function readContent(root: string, path: string): Content {
  const file = realFile(root, path)
  return existsSync(file) ? contentOf(readFileSync(file)) : null
}

export function contentText(content: Content, path: string): string {
  return content ? decodeText(Buffer.from(content.base64, "base64"), path) : ""
}

/** Encodes `text` with the same encoding and line ends as `form`. */
export function contentLike(form: Content, text: string, path: string): Content {
  return contentOf(form ? rewriteText(Buffer.from(form.base64, "base64"), text, path) : Buffer.from(text))
}

export function isSameContent(a: Content, b: Content): boolean {
  return a?.sha256 === b?.sha256
}

export function whyUnwritable(root: string, path: string): string | undefined {
  const file = realFile(root, path)
  if (!existsSync(file)) return undefined
  // Root may write anything, but a file without write bits was meant to be left alone.
  if (!mayWrite(file)) return "it is read-only"
  return mayWrite(dirname(file)) ? undefined : "its folder is read-only"
}

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK)
    return (statSync(path).mode & 0o222) !== 0
  } catch {
    return false
  }
}

/** Lists the paths that someone else has edited: their content matches neither `before` nor `after` of the change. */
export function conflictsOf(root: string, changes: readonly FileChange[]): string[] {
  return changes
    .filter(({ path, before, after }) => {
      const present = readContent(root, path)
      return !isSameContent(present, before) && !isSameContent(present, after)
    })
    .map(({ path }) => path)
}

/** Writes the changes to disk. It is safe to repeat, because only a file that still holds `before` is written. */
export function writeChanges(root: string, changes: readonly FileChange[]): void {
  for (const { path, before, after } of changes) {
    if (!isSameContent(readContent(root, path), before)) continue
    try {
      const why = whyUnwritable(root, path)
      if (why) throw new Error(why)
      writeContent(realFile(root, path), after)
    } catch (error) {
      throw new UserError(
        `${path} cannot be written: ${messageOf(error)}. The edit is kept, and is written on the next try.`,
      )
    }
  }
}

function writeContent(file: string, content: Content): void {
  if (content) {
    mkdirSync(dirname(file), { recursive: true })
    writeAtomically(file, Buffer.from(content.base64, "base64"))
  } else {
    rmSync(file)
  }
}
