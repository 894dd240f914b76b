// Known by name, so that it stays out of reviewers' sight in later runs and in other clones too.

export const ARTIFACT_FOLDER_GLOB = "review-run-??????"

export function artifactFolderName(runId: string): string {
  return `review-run-${runId}`
}

export function isArtifact(path: string): boolean {
  return /(^|\/)review-run-[\da-f]{6}(\/|$)/i.test(path)
}
