import type { Workspace } from "../../agents/workspace.ts"
import { matchesGlob } from "../../base/globs.ts"
import { partsOf } from "../../diff/parts.ts"
import type { ReviewerSlot } from "../../schema/events.ts"
import type { Snapshot } from "../../schema/target.ts"

/** Whether a reviewer has work in a snapshot, or in its part of one. Only a custom reviewer with `paths` may have none. */
export function hasWork(
  { role, part }: Pick<ReviewerSlot, "role" | "part">,
  { diff, documents }: Snapshot,
  { customReviewers }: Workspace,
): boolean {
  const globs = customReviewers.get(role)?.paths
  if (!globs) return true
  const files = diff && (part === undefined ? diff.files : partsOf(diff)[part])
  const paths =
    files?.flatMap(({ path, from }) => [path, from ?? path]) ?? documents.flatMap(({ text }) => pathsIn(text))
  return paths.some((path) => globs.some((glob) => matchesGlob(glob, path)))
}

/** Lists the words of a plan that may name a file or a folder: those with a slash or a dot inside, and those in code. */
function pathsIn(text: string): string[] {
  const words = text.replace(/\b\w+:\/\/\S+/g, "").match(/[\p{L}\p{N}_.@/-]+/gu) ?? []
  const pathLike = words.map((word) => word.replace(/^\.?\/|\.+$/g, "")).filter((word) => /[./]/.test(word))
  const inCode = text.match(/(?<=`)[\w-]+(?=`)/g) ?? []
  // A folder stands for the files in it.
  return [...new Set([...inCode, ...pathLike.flatMap((path) => [path, path.replace(/\/?$/, "/_")])])]
}
