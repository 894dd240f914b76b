import { existsSync, realpathSync } from "node:fs"
import { refusedIn } from "../../engine/sandbox/unreadable.ts"
import type { ProgramCall } from "./adapter.ts"

/** The most paths to hide, since each becomes a rule on a command line or a mount in a sandbox. */
const MAX_HIDDEN = 400
const walks = new Map<string, Promise<string[]>>()

const depthOf = (path: string): number => path.split("/").length

/** Lists the real paths in the repository that our own file tools refuse: secrets, git's data and earlier runs. */
export async function pathsToHide({ call, hooks }: ProgramCall): Promise<string[]> {
  // The agents of a round start together and share one directory walk, so none of them may cancel it.
  const walk = walks.get(call.root) ?? refusedIn(call, new AbortController().signal)
  walks.set(call.root, walk)
  const refused = await walk.finally(() => walks.delete(call.root))
  const real = new Set(refused.filter((path) => existsSync(path)).map((path) => realpathSync(path)))
  const paths = [...real].filter((path) => !`${call.root}/`.startsWith(`${path}/`))
  if (paths.length > MAX_HIDDEN) {
    const kept = `only the ${MAX_HIDDEN} nearest its root were hidden from the agents`
    hooks.onCaveat?.(`The repository has ${paths.length} files that may hold secrets; ${kept}.`)
  }
  return paths.sort((a, b) => depthOf(a) - depthOf(b) || a.localeCompare(b)).slice(0, MAX_HIDDEN)
}
