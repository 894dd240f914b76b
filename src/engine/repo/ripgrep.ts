import { accessSync, constants, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { xdgFolder } from "../base/environment.ts"
import { messageOf, UserError } from "../base/errors.ts"
import { scratchFolder } from "./scratch.ts"

let unpacked: string | undefined

/** The path of the ripgrep that ships with the program. The built executable must first write its copy to a file. */
export async function ripgrepPath(): Promise<string> {
  if (!Bun.isStandaloneExecutable) return (await import("@vscode/ripgrep")).rgPath
  if (!unpacked || !existsSync(unpacked)) unpacked = unpack(readFileSync(join(import.meta.dir, "rg")))
  return unpacked
}

/** Writes the program to the user's cache, or to a temporary folder where the cache is read-only or runs no programs. */
function unpack(program: Buffer): string {
  const cache = xdgFolder(process.env, "XDG_CACHE_HOME", ".cache")
  try {
    return writeProgram(cache, program)
  } catch (error) {
    try {
      return writeProgram(scratchFolder().path, program)
    } catch {
      throw new UserError(
        `Cannot unpack ripgrep (${messageOf(error)}). Set XDG_CACHE_HOME to a writable folder where programs may run.`,
      )
    }
  }
}

/** The name holds a hash, so that two releases can share a folder. A file with other content is replaced. */
function writeProgram(folder: string, program: Buffer): string {
  const path = join(folder, `rg-${Bun.hash(program).toString(16)}`)
  if (!existsSync(path) || !readFileSync(path).equals(program)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    // Each process writes under a name of its own, since several may start at once.
    const partial = `${path}.${crypto.randomUUID()}`
    try {
      writeFileSync(partial, program, { mode: 0o700 })
      renameSync(partial, path)
    } finally {
      rmSync(partial, { force: true })
    }
  }
  accessSync(path, constants.X_OK)
  return path
}
