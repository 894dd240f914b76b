import { mkdirSync } from "node:fs"
import { homedir } from "node:os"
import { basename, isAbsolute, join } from "node:path"
import type { Environment } from "../base/environment.ts"
import { messageOf, UserError } from "../base/errors.ts"
import { sha256 } from "../base/text/hash.ts"

/** Says where one repository's runs are kept. That is outside the repository, so that no reviewer can read them. */
export interface Store {
  root: string
  /** The folder that holds the state of all repositories. */
  home: string
  /** This repository's folder inside `home`. */
  dir: string
}

export function stateHome(env: Environment): string {
  const given = env.XDG_STATE_HOME
  return join(given && isAbsolute(given) ? given : join(env.HOME ?? homedir(), ".local/state"), "review-tui")
}

export function openStore(root: string, env: Environment): Store {
  const home = stateHome(env)
  const name = `${basename(root)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 40)}-${shortHash(root)}`
  return { root, home, dir: join(home, "repos", name) }
}

export function shortHash(text: string): string {
  return sha256(text).slice(0, 16)
}

export function makePrivateDir(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 })
    return path
  } catch (error) {
    throw new UserError(
      `Cannot create ${path} (${messageOf(error)}). Set XDG_STATE_HOME to a folder that you can write.`,
    )
  }
}
