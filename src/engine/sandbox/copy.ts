import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { dirname, join } from "node:path"
import { foldersOver } from "../base/paths.ts"
import { resolveInside } from "../repo/access.ts"
import { findProgram } from "../repo/programs.ts"
import type { Survey } from "./survey.ts"

/** Both forms clone a file where the file system can, and copy it otherwise. */
const CP_FLAGS = process.platform === "darwin" ? ["-cpRP"] : ["-pRP", "--reflink=auto"]
const PATHS_AT_ONCE = 500

/** Copies a repository without its secrets, installed packages and caches. It serves where there is no overlay. */
export async function copyTree(root: string, destination: string, survey: Survey, signal: AbortSignal): Promise<void> {
  const cp = findProgram("cp", process.env, root) ?? "/bin/cp"
  const leftOut = new Set([...survey.refused, ...survey.dependencies, ...survey.caches])
  const partial = new Set([...leftOut].flatMap(foldersOver))
  async function copyFolder(folder: string): Promise<void> {
    mkdirSync(join(destination, folder), { recursive: true })
    const paths = readdirSync(join(root, folder))
      .map((name) => join(folder, name))
      .filter((path) => !leftOut.has(path))
    const whole = paths.filter((path) => !partial.has(path)).map((path) => join(root, path))
    for (let at = 0; at < whole.length; at += PATHS_AT_ONCE) {
      const argv = [cp, ...CP_FLAGS, ...whole.slice(at, at + PATHS_AT_ONCE), join(destination, folder)]
      const child = Bun.spawn(argv, { signal, stdout: "ignore", stderr: "pipe", env: { LC_ALL: "C" } })
      const [, errors] = await Promise.all([child.exited, child.stderr.text()])
      signal.throwIfAborted()
      // A file that cannot be read, or that has just been deleted, is no reason to give up the rest.
      if (/No space left|quota/.test(errors)) throw new Error(`there is no room for a scratch copy in ${destination}`)
    }
    for (const path of paths.filter((one) => partial.has(one))) await copyFolder(path)
  }
  await copyFolder(".")
}

/** Puts an empty file at each path of an overlay's upper folder, which hides what the repository has there. */
export function coverPaths(upper: string, paths: readonly string[]): void {
  for (const path of paths) {
    mkdirSync(join(upper, dirname(path)), { recursive: true })
    writeFileSync(join(upper, path), "")
  }
}

/**
 * Lists the folders of installed packages that are missing from `root` although their parent folder exists, as in a
 * fresh export of a commit.
 */
export function lackedIn(root: string, dependencies: readonly string[]): string[] {
  return dependencies.filter((path) => {
    const parent = resolveInside(root, dirname(path))
    const isPlainFolder = parent.ok && parent.absolute === join(root, dirname(path)) && existsSync(parent.absolute)
    return isPlainFolder && !readdirSync(parent.absolute).some((name) => join(dirname(path), name) === path)
  })
}

/** Makes `target` appear at `path`, on a system where nothing can be mounted. */
export function linkTo(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(target, path)
}
