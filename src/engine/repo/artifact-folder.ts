import { readdirSync } from "node:fs"
import { join } from "node:path"

// The folders that `--artifacts` writes are recognised by name, so reviewers cannot see them in later runs or in other
// clones either.

export function artifactFolderName(runId: string): string {
  return `review-run-${runId}`
}

export function isArtifact(path: string): boolean {
  return /(^|\/)review-run-[\da-f]{6}(\/|$)/i.test(path)
}

/**
 * Lists the artifact folders of all runs in `folder`. Outside the repository they must be hidden from commands by path,
 * because the rule on names does not reach there.
 */
export function artifactFoldersIn(folder: string | null): string[] {
  try {
    return folder === null ? [] : readdirSync(folder).flatMap((name) => (isArtifact(name) ? [join(folder, name)] : []))
  } catch {
    return []
  }
}
