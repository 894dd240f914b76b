import { existsSync, realpathSync } from "node:fs"
import { join } from "node:path"
import { surveyOf } from "../../engine/sandbox/survey.ts"
import type { ProgramCall } from "../program/adapter.ts"

/** The most paths to hide, since each becomes a rule that every look-up is checked against. */
const MAX_HIDDEN = 400

const depthOf = (path: string): number => path.split("/").length

/** Lists the real paths in the repository that our own file tools refuse: secrets, git's data and earlier runs. */
export async function pathsToHide({ call, hooks }: ProgramCall): Promise<string[]> {
  const refused = (await surveyOf(call.root, call.hidden)).refused.map((path) => join(call.root, path))
  const real = new Set(refused.filter((path) => existsSync(path)).map((path) => realpathSync(path)))
  const paths = [...real].filter((path) => !`${call.root}/`.startsWith(`${path}/`))
  if (paths.length > MAX_HIDDEN) {
    const kept = `only the ${MAX_HIDDEN} nearest its root were hidden from the agents`
    hooks.onCaveat?.(`The repository has ${paths.length} files that may hold secrets; ${kept}.`)
  }
  return paths.sort((a, b) => depthOf(a) - depthOf(b) || a.localeCompare(b)).slice(0, MAX_HIDDEN)
}
