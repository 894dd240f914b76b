import { diffLines } from "diff/lib/diff/line.js"
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff/lib/patch/create.js"
import { contentText } from "../repo/changes.ts"
import type { FileChange } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"

/** What fixes wrote between the last finished review and the start of `round`. */
export function unreviewedFix(run: Run, round: number): FileChange[] {
  const since = run.rounds.findLast(({ number, abandoned }) => number < round && !abandoned)?.number ?? 0
  return run.writes
    .filter((write) => write.purpose === "fix" && write.round >= since && write.round < round)
    .flatMap((write) => write.changes)
}

export function patchOf(changes: readonly FileChange[]): string {
  return changes
    .map(({ path, before, after }) =>
      createTwoFilesPatch(path, path, contentText(before, path), contentText(after, path), undefined, undefined, {
        context: 3,
        headerOptions: FILE_HEADERS_ONLY,
      }),
    )
    .join("")
}

/** Returns the non-blank lines that the changes add, by path. */
export function addedLines(changes: readonly FileChange[]): Map<string, Set<string>> {
  const added = new Map<string, Set<string>>()
  for (const { path, before, after } of changes) {
    const lines = diffLines(contentText(before, path), contentText(after, path))
      .flatMap((part) => (part.added ? part.value.split("\n") : []))
      .filter((line) => line.trim() !== "")
    added.set(path, new Set([...(added.get(path) ?? []), ...lines]))
  }
  return added
}
