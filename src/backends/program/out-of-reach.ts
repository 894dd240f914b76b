import { existsSync, realpathSync } from "node:fs"
import { refusedIn } from "../../engine/sandbox/unreadable.ts"
import type { Setting } from "./dialect.ts"

/** Each becomes a rule on a command line or a mount in a sandbox. */
const MAX_HIDDEN = 400
const walks = new Map<string, Promise<string[]>>()

const depthOf = (path: string): number => path.split("/").length

/** The real paths of all in the repository that our own file tools refuse: secrets, git's data, earlier runs. */
export async function outOfReach({ call, hooks }: Setting): Promise<string[]> {
  // The agents of a round set out together and share one walk, so no single one may cancel it.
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
