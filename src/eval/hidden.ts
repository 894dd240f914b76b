import { realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, isAbsolute, join } from "node:path"
import { historyFolder, pathFromRoot } from "../engine/repo/root.ts"
import { ANSWERS, type EvalCase } from "./cases.ts"

const holds = (folder: string, path: string): boolean => !isAbsolute(pathFromRoot(folder, path))

/** The fewest paths that cover the answers, their history and the stored results, and leave the copies in view. */
export function hiddenPaths(folder: string, cases: EvalCase[], stateHome: string): string[] {
  const copies = realpathSync(tmpdir())
  const own = cases.flatMap((one) => [one.folder, one.repo, realpathSync(join(one.folder, ANSWERS))])
  const all = [realpathSync(folder), stateHome, ...own, ...own.flatMap(historiesAbove)]
  const usable = [...new Set(all)].filter((path) => !holds(path, copies))
  return usable.filter((path) => !usable.some((other) => other !== path && holds(other, path)))
}

/** An agent with a shell could read a committed file with `git show`. */
function historiesAbove(path: string): string[] {
  const folder = dirname(path)
  return folder === path ? [] : [historyFolder(folder) ?? [], historiesAbove(folder)].flat()
}
