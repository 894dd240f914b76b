import { diffLines } from "diff"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Splice } from "../../engine/schema/findings.ts"
import type { Document } from "../../engine/schema/target.ts"
import { editRows } from "../text/edit-diff.ts"
import { sections } from "../text/layout.ts"
import { bold } from "../text/style.ts"

/** Changes that are at most this many lines apart are shown in one hunk. */
const NEAR_LINES = 6
const LIMIT = { maxEditLength: 2000 }

type Hunk = Omit<Splice, "path">

/** Draws the differences between two versions of a plan, in the same form as a fix's edits. */
export function changeRows(before: readonly Document[], after: readonly Document[], width: number): string[] {
  // Two single files are compared even if their names differ, since an agent may save a new version under a new name.
  const isSingle = before.length === 1 && after.length === 1
  const textIn = (documents: readonly Document[], path: string): string =>
    documents.find((document) => isSingle || document.path === path)?.text ?? ""
  const paths = new Set([...after, ...(isSingle ? [] : before)].map(({ path }) => path))
  return sections(
    ...[...paths].map((path) => {
      const old = textIn(before, path)
      const hunks = hunksOf(old, textIn(after, path)).map((hunk) => editRows(old, { path, ...hunk }, width).rows)
      return sections(hunks.length > 0 && !isSingle ? [bold(oneLine(path))] : [], ...hunks)
    }),
  )
}

function hunksOf(before: string, after: string): Hunk[] {
  const changes = diffLines(before, after, LIMIT)
  if (!changes) return [{ start: 0, old: before, new: after }]
  const hunks: Hunk[] = []
  let open: Hunk | undefined
  let start = 0
  for (const [at, { value, added, removed, count }] of changes.entries()) {
    const isGap = !added && !removed && (count > NEAR_LINES || at === changes.length - 1)
    if (isGap) open = undefined
    else if (!open && (added || removed)) {
      open = { start, old: "", new: "" }
      hunks.push(open)
    }
    if (open && !added) open.old += value
    if (open && !removed) open.new += value
    if (!added) start += value.length
  }
  return hunks
}
