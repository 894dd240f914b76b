import { realpathSync } from "node:fs"
import { delimiter, isAbsolute, resolve } from "node:path"
import type { Environment } from "../base/environment.ts"
import { pathFromRoot } from "./root.ts"

function real(path: string): string {
  try {
    return realpathSync(path)
  } catch {
    return resolve(path)
  }
}

function isFromRepository(path: string, env: Environment, root: string): boolean {
  const holds = (place: string): boolean => !isAbsolute(pathFromRoot(real(root), place))
  // If the root contains the home folder, the programs below it are the user's own and are trusted.
  if (env.HOME && holds(real(env.HOME))) return false
  return holds(resolve(path)) || holds(real(path))
}

function foldersOutside(env: Environment, root: string): string[] {
  return (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !isFromRepository(folder, env, root))
}

/** Returns PATH without the folders that the repository could put a program in. */
export function pathOutside(env: Environment, root: string): string {
  // An empty PATH would mean the working folder.
  return foldersOutside(env, root).join(delimiter) || "/usr/bin:/bin"
}

/** Finds the first program called `name` on PATH that does not come from the repository under review. */
export function findProgram(name: string, env: Environment, root: string): string | undefined {
  return foldersOutside(env, root)
    .map((PATH) => Bun.which(name, { PATH }))
    .find((path): path is string => path !== null && !isFromRepository(path, env, root))
}
