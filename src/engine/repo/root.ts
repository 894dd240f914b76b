import { existsSync, readFileSync, realpathSync, statSync } from "node:fs"
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path"
import { codeOf, messageOf, UserError } from "../base/errors.ts"

/** Finds the repository's root as a real path: `--repo` if given, else the git root above `cwd`, else `cwd` itself. */
export function findRoot(cwd: string, repoFlag: string | null): string {
  if (repoFlag !== null) return namedRoot(cwd, repoFlag)
  const start = realpathSync(cwd)
  // Git itself is not asked: it may be absent, and it refuses a checkout that another user owns.
  for (let folder = start; ; folder = dirname(folder)) {
    if (isGitRoot(folder) || isJujutsuOnly(folder)) return folder
    if (folder === dirname(folder)) return start
  }
}

/** Returns a path relative to the root with forward slashes, or the absolute path if it lies outside the root. */
export function pathFromRoot(root: string, absolute: string): string {
  const steps = relative(root, absolute)
  const isOutside = steps === ".." || steps.startsWith(`..${sep}`) || isAbsolute(steps)
  return isOutside ? absolute : steps.replaceAll(sep, "/") || "."
}

/** Whether a folder is a jj workspace with no `.git`. Git would take it for a part of any checkout around it. */
export function isJujutsuOnly(folder: string): boolean {
  return existsSync(join(folder, ".jj", "repo")) && !isGitRoot(folder)
}

// In a worktree or a submodule, `.git` is a file.
function isGitRoot(folder: string): boolean {
  const git = join(folder, ".git")
  return existsSync(git) && (statSync(git).isFile() || existsSync(join(git, "HEAD")))
}

/**
 * Returns the real path of the folder that holds a checkout's history, or undefined if `root` has none. In a worktree
 * or a submodule, `.git` is a file that names a git folder, and a worktree's git folder names the shared one.
 */
export function historyFolder(root: string): string | undefined {
  const follow = (file: string, pattern: RegExp): string | undefined => {
    const target = existsSync(file) && statSync(file).isFile() && pattern.exec(readFileSync(file, "utf8"))?.[1]
    return target ? resolve(dirname(file), target.trim()) : undefined
  }
  const own = follow(join(root, ".git"), /^gitdir:(.+)/) ?? join(root, ".git")
  const shared = follow(join(own, "commondir"), /(.+)/) ?? own
  return existsSync(shared) ? realpathSync(shared) : undefined
}

function namedRoot(cwd: string, given: string): string {
  const refusal = (why: string): UserError => new UserError(`--repo ${given} ${why}. Name the repository's folder.`)
  let root: string
  try {
    root = realpathSync(resolve(cwd, given))
  } catch (error) {
    throw refusal(codeOf(error) === "ENOENT" ? "does not exist" : `cannot be opened (${messageOf(error)})`)
  }
  if (!statSync(root).isDirectory()) throw refusal("is not a folder")
  return root
}
