import { readdirSync } from "node:fs"
import { join } from "node:path"

// Known by name, so that it stays out of reviewers' sight in later runs and in other clones too.

export function artifactFolderName(runId: string): string {
  return `review-run-${runId}`
}

export function isArtifact(path: string): boolean {
  return /(^|\/)review-run-[\da-f]{6}(\/|$)/i.test(path)
}

/** Those of all runs. Outside the repository their name alone does not keep a command from them. */
export function artifactFoldersIn(folder: string | null): string[] {
  try {
    return folder === null ? [] : readdirSync(folder).flatMap((name) => (isArtifact(name) ? [join(folder, name)] : []))
  } catch {
    return []
  }
}
