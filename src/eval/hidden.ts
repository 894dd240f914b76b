import { realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, isAbsolute, join } from "node:path"
import { historyFolder, pathFromRoot } from "../engine/repo/root.ts"
import { ANSWERS, type EvalCase } from "./cases.ts"

const holds = (folder: string, path: string): boolean => !isAbsolute(pathFromRoot(folder, path))

/**
 * Lists the paths to hide from agents: the answers, their git history and the stored results. Nested paths are dropped,
 * and so is any path that contains the temporary copies which agents must read.
 */
export function hiddenPaths(folder: string, cases: EvalCase[], stateHome: string): string[] {
  const copies = realpathSync(tmpdir())
  const own = cases.flatMap((one) => [one.folder, one.repo, realpathSync(join(one.folder, ANSWERS))])
  const all = [realpathSync(folder), stateHome, ...own, ...own.flatMap(historiesAbove)]
  const usable = [...new Set(all)].filter((path) => !holds(path, copies))
  return usable.filter((path) => !usable.some((other) => other !== path && holds(other, path)))
}

/** Lists the git folders of all repositories above `path`, where `git show` could reveal committed answers. */
function historiesAbove(path: string): string[] {
  const folder = dirname(path)
  return folder === path ? [] : [historyFolder(folder) ?? [], historiesAbove(folder)].flat()
}
