import { applyPatch, structuredPatch } from "diff"
import { UserError } from "../base/errors.ts"
import type { FileChange } from "../schema/events.ts"
import { type Content, contentLike, contentText, isSameContent, readContent } from "./changes.ts"

/** Computes the changes that undo `changes`, keeping whatever someone else wrote between or after them. */
export function reverseChanges(root: string, changes: readonly FileChange[]): FileChange[] {
  return [...Map.groupBy(changes, (change) => change.path)]
    .map(([path, steps]) => {
      const present = readContent(root, path)
      return { path, before: present, after: steps.reduceRight(revertChange, present) }
    })
    .filter(({ before, after }) => !isSameContent(before, after))
}

function revertChange(present: Content, { path, before, after }: FileChange): Content {
  if (isSameContent(present, after) || isSameContent(present, before)) return before
  const patch = structuredPatch(path, path, contentText(after, path), contentText(before, path), "", "", { context: 1 })
  const text = present && before ? applyPatch(contentText(present, path), patch) : false
  if (text === false) {
    throw new UserError(
      `${path} was edited where the run had edited it, so that edit cannot be taken back. Nothing was changed.`,
    )
  }
  return contentLike(present, text, path)
}
