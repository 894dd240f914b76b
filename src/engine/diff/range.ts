import { UserError } from "../base/errors.ts"
import type { DiffRef } from "../schema/target.ts"
import { temporaryCheckout } from "./checkout.ts"
import { committedEntries, type DiffEntry, pathsOf, withoutPaths, workingEntries } from "./entries.ts"
import {
  currentBranch,
  isAncestor,
  isCheckedOut,
  isSparse,
  namesOf,
  refuseUnfinishedMerge,
  shortCommit,
  switchesTo,
} from "./repository.ts"
import { stagedTree } from "./staged.ts"

interface Range {
  entries: DiffEntry[]
  /** The folder that holds the version of the repository under review. */
  folder: string
  /** The commit or tree at which the change ends; null for the working tree. */
  head: string | null
}

/** Lists the files that differ now. */
export async function readRange(root: string, ref: DiffRef): Promise<Range> {
  const { base, head, setAside, staged } = ref
  if (staged) {
    await refuseOtherWork(root, ref)
    return storedRange(root, base, staged.tree ?? (await stagedTree(root)))
  }
  if (head !== null && (await whyUnfixable(root, ref))) return storedRange(root, base, head)
  await Promise.all([refuseUnfinishedMerge(root), refuseOtherWork(root, ref)])
  const entries = withoutPaths(await workingEntries(root, base), setAside ?? [])
  if (head === null || setAside === null || (setAside.length === 0 && !(await isSparse(root))))
    return { entries, folder: root, head }
  const { folder, overlay } = await temporaryCheckout(root, head, setAside.join("\0"))
  overlay(pathsOf(withoutPaths(await workingEntries(root, head), setAside)))
  return { entries, folder, head }
}

async function storedRange(root: string, base: string, head: string): Promise<Range> {
  const [entries, { folder }] = await Promise.all([
    committedEntries(root, base, head),
    temporaryCheckout(root, head, ""),
  ])
  return { entries, folder, head }
}

/** Says why a commit range cannot be fixed. Fixes are written to the working tree, so it must match the range's end. */
export async function whyUnfixable(root: string, ref: DiffRef): Promise<string | undefined> {
  const { base, head, setAside, label } = ref
  if (ref.staged)
    return "Staged work is reviewed as it is in the index, which fixes do not edit. To fix it, leave out --staged"
  if (head === null) return undefined
  if (setAside === null || !(await isCheckedOut(root, head))) {
    return `${label} ends at ${shortCommit(head)}, which is not what is checked out. To fix it, check that out and review it again`
  }
  const left = await abandonedBranch(root, ref)
  if (left)
    return `This review began on ${left}, which is no longer checked out. To fix it, go back: git checkout ${left}`
  const uncommitted = new Set(setAside)
  const changed = pathsOf(await committedEntries(root, base, head)).find((path) => uncommitted.has(path))
  return (
    changed &&
    `${changed} has changed since the end of ${label}. To fix it, commit or stash that first, or review with no range`
  )
}

/**
 * Throws if the user has switched away from the branch that the run began on. Another branch will not do even if it
 * contains the reviewed work, since it would get the run's commits, and its code would pass under the wrong name.
 */
export async function refuseOtherBranch(root: string, ref: DiffRef): Promise<void> {
  const name = await abandonedBranch(root, ref)
  if (name)
    throw new UserError(`This review is of ${name}, which is no longer checked out. Go back: git checkout ${name}`)
}

/**
 * Throws if the working tree no longer holds the reviewed work. Work that was all uncommitted may be taken along to a
 * new branch, as by `git switch -c`.
 */
async function refuseOtherWork(root: string, ref: DiffRef): Promise<void> {
  const { base, head, branch, tip } = ref
  const current = head === null && base === tip ? await currentBranch(root) : undefined
  if (current !== undefined && current !== branch) {
    const [source, ...later] = await switchesTo(root, current)
    if (source === (branch ?? tip) && later.length === 0 && (await isAncestor(root, base, "HEAD"))) return
  }
  await refuseOtherBranch(root, ref)
}

/** Returns the branch or detached commit that the run began on, if something else is checked out now. */
async function abandonedBranch(root: string, { head, branch, startedOn, tip }: DiffRef): Promise<string | undefined> {
  const expected = head === null ? branch : startedOn
  if (expected === undefined) return undefined
  const current = await currentBranch(root)
  if (expected !== null) return current && (await namesOf(root, current)).includes(expected) ? undefined : expected
  if (tip === null) return undefined
  return current === undefined && (await isAncestor(root, tip, "HEAD")) ? undefined : shortCommit(tip)
}
