import { existsSync, realpathSync } from "node:fs"
import { basename, dirname, join, relative } from "node:path"
import { UserError } from "../base/errors.ts"
import { git, queryGit, tryGit } from "../repo/git.ts"
import { commitNamed, isSparse, requireRepository } from "./repository.ts"
import { copySubmodules } from "./submodules.ts"

export interface Worktree {
  folder: string
  branch: string
  base: string
}

interface WorktreeOptions {
  /** The text that the branch and folder names are derived from when they are not given. */
  title: string
  branch?: string
  /** An absolute path. */
  folder?: string
}

const LONGEST_NAME = 40

/** Creates a branch from HEAD and checks it out outside the repository. It never reuses a branch or a folder. */
export async function addWorktree(root: string, options: WorktreeOptions): Promise<Worktree> {
  await requireRepository(root)
  const base = await commitNamed(root, "HEAD")
  if (base === undefined) throw new UserError("A worktree starts from a commit, and there is none yet. Commit first.")
  const { branch, folder } = await freeNames(root, options)
  if (!/^\.\.(\/|$)/.test(relative(root, folder))) {
    throw new UserError(`${folder} is inside the repository. Name a folder outside it with --worktree.`)
  }
  if (branch.startsWith("-") || (await queryGit(root, ["check-ref-format", `refs/heads/${branch}`])) === undefined) {
    throw new UserError(`"${branch}" is no valid name for a branch. Choose another with --branch.`)
  }
  if (await hasBranch(root, branch)) throw new UserError(`The branch ${branch} exists. Choose another with --branch.`)
  if (existsSync(folder)) throw new UserError(`${folder} exists. Choose another folder with --worktree.`)

  const { code, error } = await tryGit(root, ["worktree", "add", "--quiet", "-b", branch, "--", folder, base])
  if (code === 0) {
    // The coder needs the whole repository, but a new worktree inherits a sparse checkout and has no submodules.
    if (await isSparse(folder)) await tryGit(root, ["sparse-checkout", "disable"], { cwd: folder })
    await copySubmodules(root, base, folder, false)
    return { folder: realpathSync(folder), branch, base }
  }
  await tryGit(root, ["update-ref", "-d", `refs/heads/${branch}`, base])
  throw new UserError(`No worktree could be made at ${folder} (${error}). Choose a place with --worktree.`)
}

/** Removes a worktree and its branch if nothing was written there. */
export async function dropWorktree(root: string, { folder, branch, base }: Worktree): Promise<void> {
  if ((await queryGit(folder, ["status", "--porcelain", "--untracked-files=all", "--ignore-submodules=none"])) !== "")
    return
  // Without `--force`, git refuses to remove any worktree that has a submodule.
  const { code } = await tryGit(root, ["worktree", "remove", "--force", "--", folder])
  if (code === 0) await tryGit(root, ["update-ref", "-d", `refs/heads/${branch}`, base])
}

/** Lists the paths with uncommitted changes, which a new worktree will not contain. */
export async function uncommittedPaths(root: string): Promise<string[]> {
  const status = await git(root, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"])
  return status.split("\0").flatMap((entry) => entry.slice(3) || [])
}

async function hasBranch(root: string, name: string): Promise<boolean> {
  return (await git(root, ["for-each-ref", "--count=1", `refs/heads/${name}`])) !== ""
}

async function freeNames(root: string, options: WorktreeOptions): Promise<Pick<Worktree, "branch" | "folder">> {
  for (let copy = 1; ; copy++) {
    const suffix = copy > 1 ? `-${copy}` : ""
    const branch = options.branch ?? slugOf(options.title) + suffix
    const folder =
      options.folder ?? join(dirname(root), `${basename(root)}-${slugOf(options.branch ?? options.title)}${suffix}`)
    const isTaken = (!options.branch && (await hasBranch(root, branch))) || (!options.folder && existsSync(folder))
    if (!isTaken) return { branch, folder }
  }
}

function slugOf(title: string): string {
  const words = title
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ["plan"]
  return [...words.join("-")].slice(0, LONGEST_NAME).join("").replace(/-$/, "")
}
