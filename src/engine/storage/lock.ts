import { Database } from "bun:sqlite"
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { codeOf } from "../base/errors.ts"
import { makePrivateDir, shortHash } from "./store.ts"

export interface Lock {
  release(): void
}

/**
 * Undefined if someone holds it. SQLite's file lock is the operating system's, so it ends with its holder:
 * there is no stale lock to detect, and no race in taking one over.
 */
export function tryLock(home: string, name: string): Lock | undefined {
  const path = join(makePrivateDir(join(home, "locks")), shortHash(name))
  // Closing any descriptor of a file drops the process's locks on it, so an existing one is left to SQLite.
  if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 })
  const database = new Database(path)
  try {
    database.run("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    return { release: () => database.close() }
  } catch (error) {
    database.close()
    if (codeOf(error) === "SQLITE_BUSY") return undefined
    throw error
  }
}
