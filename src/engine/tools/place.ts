import { type Stats, statSync } from "node:fs"
import { resolveInside } from "../repo/access.ts"
import type { Scope } from "../schema/backend.ts"

export interface Place {
  absolute: string
  relative: string
  stats: Stats
}

/** An ordinary file or folder that the agent may see. Throws the reason otherwise. */
export function placeOf(scope: Scope, path: string): Place {
  const place = resolveInside(scope.root, path, scope.hidden)
  if (!place.ok) throw new Error(`${place.why}.`)
  const stats = statSync(place.absolute, { throwIfNoEntry: false })
  if (!stats) throw new Error(`${path} does not exist. list_files with a glob finds a file by its name.`)
  // Reading a pipe or a device might never end.
  if (!stats.isFile() && !stats.isDirectory()) throw new Error(`${path} is not an ordinary file.`)
  return { ...place, stats }
}
