import { sha256 } from "../base/text/hash.ts"
import type { ChangedFile } from "../schema/diff.ts"
import type { Document } from "../schema/target.ts"

export const WHY_UNCHANGED = "unchanged since its last review"

/** Hashes each file's change together with its new text, by path. Two equal hashes mean that reviewers saw the same. */
export function changeHashes(files: readonly ChangedFile[], documents: readonly Document[]): Map<string, string> {
  const texts = new Map(documents.map(({ path, text }) => [path, text]))
  return new Map(
    files.map(({ path, status, from, note, hunks }) => [
      path,
      sha256(JSON.stringify([status, from, note, hunks, texts.get(path)])),
    ]),
  )
}
