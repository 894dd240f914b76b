import { realpathSync } from "node:fs"
import { tmpdir } from "node:os"
import { isAbsolute } from "node:path"
import { pathFromRoot } from "../engine/repo/root.ts"
import type { Case } from "./cases.ts"

const holds = (folder: string, path: string): boolean => !isAbsolute(pathFromRoot(folder, path))

/** The fewest folders that cover the answers and the stored results, and leave the temporary copies in view. */
export function hiddenPaths(folder: string, cases: Case[], stateHome: string): string[] {
  const copies = realpathSync(tmpdir())
  const all = [realpathSync(folder), stateHome, ...cases.flatMap((one) => [one.folder, one.repo])]
  const usable = [...new Set(all)].filter((path) => !holds(path, copies))
  return usable.filter((path) => !usable.some((other) => other !== path && holds(other, path)))
}
