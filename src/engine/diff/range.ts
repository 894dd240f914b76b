import { UserError } from "../base/errors.ts"
import type { DiffRef } from "../schema/target.ts"
import { temporaryCheckout } from "./checkout.ts"
import { committedEntries, type DiffEntry, pathsOf, withoutPaths, workingEntries } from "./entries.ts"
import { currentBranch, isAncestor, isCheckedOut, refuseUnfinishedMerge, shortCommit } from "./repository.ts"

/** Lists the files that differ now, and returns the folder that holds the version of the repository under review. */
export async function readRange(root: string, ref: DiffRef): Promise<{ entries: DiffEntry[]; folder: string }> {
  const { base, head, setAside } = ref
  if (head !== null && (await whyUnfixable(root, ref))) {
    const [entries, { folder }] = await Promise.all([
      committedEntries(root, base, head),
      temporaryCheckout(root, head, ""),
    ])
    return { entries, folder }
  }
  await Promise.all([refuseUnfinishedMerge(root), refuseOtherBranch(root, ref)])
  const entries = withoutPaths(await workingEntries(root, base), setAside ?? [])
  if (head === null || !setAside?.length) return { entries, folder: root }
  const { folder, overlay } = await temporaryCheckout(root, head, setAside.join("\0"))
  overlay(pathsOf(withoutPaths(await workingEntries(root, head), setAside)))
  return { entries, folder }
}

/** Says why a commit range cannot be fixed. Fixes are written to the working tree, so it must match the range's end. */
export async function whyUnfixable(
  root: string,
  { base, head, setAside, label }: DiffRef,
): Promise<string | undefined> {
  if (head === null) return undefined
  if (setAside === null || !(await isCheckedOut(root, head))) {
    return `${label} ends at ${shortCommit(head)}, which is not what is checked out. To fix it, check that out and review it again`
  }
  const uncommitted = new Set(setAside)
  const changed = pathsOf(await committedEntries(root, base, head)).find((path) => uncommitted.has(path))
  return (
    changed &&
    `${changed} has changed since the end of ${label}. To fix it, commit or stash that first, or review with no range`
  )
}

/** Throws if the user has switched away from the reviewed work. A branch that contains that work is accepted. */
async function refuseOtherBranch(root: string, { head, branch, tip }: DiffRef): Promise<void> {
  if (head !== null || tip === null) return
  if ((branch !== null && (await currentBranch(root)) === branch) || (await isAncestor(root, tip, "HEAD"))) return
  const name = branch ?? shortCommit(tip)
  throw new UserError(`This review is of ${name}, which is no longer checked out. Go back: git checkout ${name}`)
}
