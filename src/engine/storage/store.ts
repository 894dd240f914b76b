import { mkdirSync } from "node:fs"
import { basename, join } from "node:path"
import { type Environment, xdgFolder } from "../base/environment.ts"
import { codeOf, messageOf, UserError } from "../base/errors.ts"
import { sha256 } from "../base/text/hash.ts"
import { writeAtomically } from "../repo/atomic.ts"

/** Says where one repository's runs are kept. That is outside the repository, so that no reviewer can read them. */
export interface Store {
  root: string
  /** The folder that holds the state of all repositories. */
  home: string
  /** This repository's folder inside `home`. */
  dir: string
}

export function stateHome(env: Environment): string {
  return xdgFolder(env, "XDG_STATE_HOME", ".local/state")
}

export function openStore(root: string, env: Environment): Store {
  const home = stateHome(env)
  const name = `${basename(root)
    .replace(/[^\w.-]/g, "_")
    .slice(0, 40)}-${shortHash(root)}`
  return { root, home, dir: join(home, "repos", name) }
}

/** The path of a run's questions file. It is kept outside the repository so that no reviewer reads it. */
export function questionsPath(store: Store, runId: string): string {
  return join(store.dir, "questions", `${runId}.md`)
}

export function shortHash(text: string): string {
  return sha256(text).slice(0, 16)
}

const WRITE_FAULTS: Record<string, string> = {
  ENOSPC: "the disk is full",
  SQLITE_FULL: "the disk is full",
  EDQUOT: "your disk quota is used up",
  EROFS: "the file system is read-only",
  SQLITE_READONLY: "it is read-only",
  EACCES: "permission is denied",
  EPERM: "permission is denied",
}

/** Runs a write to the state folder, and turns its failure into one line that names the cause and the remedy. */
export function writingState<Value>(path: string, write: () => Value): Value {
  try {
    return write()
  } catch (error) {
    const code = codeOf(error)
    if (code === undefined) throw error
    throw new UserError(
      `Cannot write ${path}: ${WRITE_FAULTS[code] ?? messageOf(error)}. Set XDG_STATE_HOME to a writable folder with room, or mend this one. What was saved before is kept.`,
    )
  }
}

export function makePrivateDir(path: string): string {
  writingState(path, () => mkdirSync(path, { recursive: true, mode: 0o700 }))
  return path
}

/** Writes a file of the state folder atomically, so that only its owner can read it. */
export function writePrivateFile(path: string, content: string | Uint8Array): void {
  writingState(path, () => writeAtomically(path, Buffer.from(content), 0o600))
}
