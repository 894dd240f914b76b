import { UserError } from "../base/errors.ts"
import { realFile } from "../repo/changes.ts"
import type { Run } from "../schema/state.ts"
import { planPath } from "../state/select.ts"
import { type Lock, tryLock } from "./lock.ts"
import type { Store } from "./store.ts"

/** The locks that `open` takes stay held if it succeeds. */
export async function withLocks<Result>(open: (locks: Lock[]) => Promise<Result>): Promise<Result> {
  const locks: Lock[] = []
  try {
    return await open(locks)
  } catch (error) {
    for (const lock of locks) lock.release()
    throw error
  }
}

export function lockRun(store: Store, id: string): Lock {
  const lock = tryLock(store.home, `run:${store.dir}:${id}`)
  if (!lock) throw new UserError(`Run ${id} is open in another review-tui. Quit that one first.`)
  return lock
}

export function lockTarget(store: Store, run: Run, locks: Lock[]): void {
  if (run.target.kind === "diff") {
    // A fix of code may reach any file, so the lock is the working tree's.
    const lock = tryLock(store.home, `tree:${run.root}`)
    if (!lock)
      throw new UserError("Another run is editing this code. Quit it first, or add --format text and no --fix.")
    locks.push(lock)
    return
  }
  const paths = run.authoring?.role === "author" ? [planPath(run)] : run.current.documents.map(({ path }) => path)
  for (const path of paths) {
    const lock = tryLock(store.home, `file:${realFile(run.root, path)}`)
    if (!lock)
      throw new UserError(
        `Another run is editing ${path}. Quit that review-tui first, or review with --format text and no --fix.`,
      )
    locks.push(lock)
  }
}
