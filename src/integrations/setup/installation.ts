import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import { type Environment, xdgFolder } from "../../engine/base/environment.ts"
import { selfCommand } from "../self.ts"

export interface Installation {
  command: string[]
  /** Where the program must be copied for the command to last. */
  copy?: { from: string; to: string }
}

/** Matches a path in the temporary folder into which `bunx` or `npx` unpacks a package. */
const TEMPORARY_INSTALL = /^(.*\/(?:\.?bunx-[^/]+|_npx\/[^/]+)(?:\/[^/]+)*?)\/node_modules\/(.+)$/

export function installationOf(env: Environment, entry = Bun.main): Installation {
  const [, from, inner] = TEMPORARY_INSTALL.exec(entry) ?? []
  if (!from || !inner) return { command: selfCommand(entry) }
  const to = join(xdgFolder(env, "XDG_DATA_HOME", ".local/share"), "node_modules")
  return { command: selfCommand(join(to, inner)), copy: { from: join(from, "node_modules"), to } }
}

export function install({ copy }: Installation): void {
  if (!copy) return
  const partial = `${copy.to}.partial`
  mkdirSync(dirname(copy.to), { recursive: true })
  rmSync(partial, { recursive: true, force: true })
  cpSync(copy.from, partial, { recursive: true, verbatimSymlinks: true })
  rmSync(copy.to, { recursive: true, force: true })
  renameSync(partial, copy.to)
}
