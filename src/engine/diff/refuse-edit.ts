import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { NUL_NOTE } from "../base/text/stray-nul.ts"
import { resolveInside } from "../repo/access.ts"
import { whyUnwritable } from "../repo/changes.ts"
import { isAssumedUnchanged, isGitIgnored } from "../repo/git.ts"
import type { Diff } from "../schema/diff.ts"
import type { DiffRef } from "../schema/target.ts"
import { isFiltered } from "./filters.ts"
import { whyOmittedByName } from "./omit.ts"
import { whyUnwanted } from "./path-filter.ts"
import { WHY_UNCHANGED } from "./unchanged.ts"

/**
 * Says why a fix may not edit `path`, or returns undefined if it may. A fix may edit files outside the diff, such as a
 * caller or a test, as long as the next round will see the edit.
 */
export function refuseEdit(root: string, ref: DiffRef, path: string, diff: Diff): string | undefined {
  if (diff.plan.some((document) => document.path === path)) {
    return `${path} is the plan that the code is held against. Change the code.`
  }
  const resolved = resolveInside(root, path)
  if (!resolved.ok) return `${resolved.why}.`
  if (resolved.relative !== path) return `${path} is a link. Edit ${resolved.relative} instead.`
  if (path.includes("\ufffd")) return `${path} cannot be edited: its name is not UTF-8.`
  if (ref.setAside?.includes(path)) return `${path} holds uncommitted work that is not part of this review.`
  const why = whyUnwritable(root, path) ?? whyUnseen(root, ref, path, diff)
  return why && `${path} cannot be edited: ${why}.`
}

/** Says why an edit to `path` would not appear as written in the next round's diff. */
function whyUnseen(root: string, ref: DiffRef, path: string, diff: Diff): string | undefined {
  const reviewed = diff.files.find((file) => file.path === path)
  if (reviewed && isFiltered(reviewed)) return "a git filter changes it, so the reviewed text is not the text on disk"
  if (reviewed) return reviewed.note.includes(NUL_NOTE) ? NUL_NOTE : undefined
  const listed = diff.omitted.find((omission) => omission.path === path)
  // An edit brings a file that was already reviewed back into the review.
  if (listed?.why === WHY_UNCHANGED && !listed.withheld) return undefined
  const omitted = listed?.why ?? whyOmittedByName(root, path) ?? whyUnwanted(ref.filter, [path])
  if (omitted) return `it is left out of the review (${omitted})`
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (existsSync(join(root, folder, ".git"))) return `it belongs to the repository in ${folder}`
  }
  if (isAssumedUnchanged(root, path)) return "git is told to overlook changes to it"
  return isGitIgnored(root, path) ? "git ignores it" : undefined
}
