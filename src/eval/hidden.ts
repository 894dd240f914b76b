import { existsSync, readFileSync, realpathSync, statSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, isAbsolute, join, resolve } from "node:path"
import { pathFromRoot } from "../engine/repo/root.ts"
import { ANSWERS, type Case } from "./cases.ts"

const holds = (folder: string, path: string): boolean => !isAbsolute(pathFromRoot(folder, path))

/** The fewest paths that cover the answers, their history and the stored results, and leave the copies in view. */
export function hiddenPaths(folder: string, cases: Case[], stateHome: string): string[] {
  const copies = realpathSync(tmpdir())
  const own = cases.flatMap((one) => [one.folder, one.repo, realpathSync(join(one.folder, ANSWERS))])
  const all = [realpathSync(folder), stateHome, ...own, ...own.flatMap(historiesAbove)]
  const usable = [...new Set(all)].filter((path) => !holds(path, copies))
  return usable.filter((path) => !usable.some((other) => other !== path && holds(other, path)))
}

/** An agent with a shell could read a committed file with `git show`. */
function historiesAbove(path: string): string[] {
  const folder = dirname(path)
  return folder === path ? [] : [...historyAt(join(folder, ".git")), ...historiesAbove(folder)]
}

/** In a worktree or a submodule, `.git` is a file that names the folder; a worktree's folder names the shared one. */
function historyAt(git: string): string[] {
  if (!existsSync(git)) return []
  const named = (file: string): string =>
    resolve(
      dirname(file),
      readFileSync(file, "utf8")
        .replace(/^gitdir:/, "")
        .trim(),
    )
  const own = statSync(git).isFile() ? named(git) : git
  const pointer = join(own, "commondir")
  return [own, ...(existsSync(pointer) ? [named(pointer)] : [])].filter(existsSync).map((path) => realpathSync(path))
}
