import { existsSync } from "node:fs"
import { join } from "node:path"
import { resolveInside } from "../repo/access.ts"
import { ask, tryGit, withoutFilters } from "./git.ts"

/** Each is asked by itself: git's own look inside a submodule would run the filters that are set there. */
export async function submodulesWithWork(root: string): Promise<string[]> {
  if (!existsSync(join(root, ".gitmodules"))) return []
  const listed = await ask(root, "config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$")
  const paths = (listed ?? "").split("\0").flatMap((entry) => entry.split("\n")[1] ?? [])
  const found: string[] = []
  for (const path of new Set(paths)) {
    const place = resolveInside(root, path)
    if (!place.ok || !place.relative || !existsSync(join(place.absolute, ".git"))) continue
    const inside = { cwd: place.absolute, env: await withoutFilters(root, place.absolute) }
    const { output } = await tryGit(root, ["status", "--porcelain", "--ignore-submodules=dirty"], inside)
    if (output.length > 0) found.push(place.relative)
  }
  return found
}
