import { readFileSync, statSync } from "node:fs"
import { readableText } from "../base/text/stray-nul.ts"
import type { Snapshot, Target } from "../schema/target.ts"
import { resolveInside } from "./access.ts"
import { readSparseFile } from "./git.ts"

const MAX_FILE_BYTES = 20 * 1024 * 1024

/** Reads the files that an agent names. The target's files come from the snapshot, and all others from disk. */
export interface Texts {
  canonical(path: string): string
  /** Returns undefined for a file that is missing, hidden from agents or not text. */
  read(path: string): string | undefined
  exists(path: string): boolean
  /** Returns the line of a quoted passage that the change under review removes. */
  removedAt(path: string, quote: string): number | undefined
}

export function textsOf(root: string, hidden: readonly string[], target: Target, snapshot: Snapshot): Texts {
  const known = new Map<string, string | undefined>()

  /** Finds a file or folder that agents may see. The function that it returns reads it, if it is a file. */
  function locate(path: string): (() => Buffer | undefined) | undefined {
    const folder = target.folder?.() ?? root
    const resolved = resolveInside(folder, path, hidden)
    if (!resolved.ok) return undefined
    try {
      const stat = statSync(resolved.absolute)
      return () => (stat.isFile() && stat.size <= MAX_FILE_BYTES ? readFileSync(resolved.absolute) : undefined)
    } catch {
      const sparse = readSparseFile(folder, resolved.relative)
      return sparse && (() => sparse)
    }
  }

  function readDisk(path: string): string | undefined {
    try {
      const bytes = locate(path)?.()
      return bytes && readableText(bytes)
    } catch {
      return undefined
    }
  }

  function read(path: string): string | undefined {
    if (!known.has(path)) known.set(path, target.textOf(path, snapshot) ?? readDisk(path))
    return known.get(path)
  }

  return {
    read,
    canonical: (path) => target.canonical(path, snapshot),
    removedAt: (path, quote) => target.removedAt?.(path, quote, snapshot),
    exists: (path) => target.textOf(path, snapshot) !== undefined || locate(path) !== undefined,
  }
}
