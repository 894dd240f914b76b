import { Database } from "bun:sqlite"
import { existsSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { codeOf, UserError } from "../base/errors.ts"
import { realFile } from "../repo/changes.ts"
import type { Run } from "../schema/state.ts"
import { planPath } from "../state/select.ts"
import { makePrivateDir, type Store, shortHash, writingState } from "./store.ts"

export interface Lock {
  release(): void
}

/**
 * Takes the named lock, or returns undefined if it is held. SQLite locks the file through the operating system, so the
 * lock ends with its process: there is no stale lock to detect, and no race in taking one over.
 */
export function tryLock(home: string, name: string): Lock | undefined {
  const path = join(makePrivateDir(join(home, "locks")), shortHash(name))
  return writingState(path, () => lockFile(path))
}

function lockFile(path: string): Lock | undefined {
  // Closing any descriptor of a file drops the process's locks on it, so only SQLite opens an existing file.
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

/** Runs `open`, and releases the locks that it took if it fails. If it succeeds, they stay held. */
export async function withLocks<Opened>(open: (locks: Lock[]) => Promise<Opened>): Promise<Opened> {
  const locks: Lock[] = []
  try {
    return await open(locks)
  } catch (error) {
    for (const lock of locks) lock.release()
    throw error
  }
}

export function runLockName(store: Store, id: string): string {
  return `run:${store.dir}:${id}`
}

/** Locks a run, so that only one process appends to its log. */
export function lockRun(store: Store, id: string): Lock {
  return requireLock(store, runLockName(store, id), `Run ${id} is open in another review-tui. Quit that one first.`)
}

/** Locks the files that a run may edit, and adds the locks to `locks`. */
export function lockTarget(store: Store, run: Run, locks: Lock[]): void {
  if (run.target.kind === "diff") {
    // A fix of code may touch any file, so the whole working tree is locked.
    const refusal = "Another run is editing this code. Quit it first, or add --format text and no --fix."
    locks.push(requireLock(store, `tree:${run.root}`, refusal))
    return
  }
  const paths = run.authoring?.role === "author" ? [planPath(run)] : run.current.documents.map(({ path }) => path)
  for (const path of paths) {
    const refusal = `Another run is editing ${path}. Quit that review-tui first, or review with --format text and no --fix.`
    locks.push(requireLock(store, `file:${realFile(run.root, path)}`, refusal))
  }
}

function requireLock(store: Store, name: string, refusal: string): Lock {
  const lock = tryLock(store.home, name)
  if (!lock) throw new UserError(refusal)
  return lock
}
