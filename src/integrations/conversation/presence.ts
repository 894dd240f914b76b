import { UserError } from "../../engine/errors.ts"
import { type Lock, tryLock } from "../../engine/run/lock.ts"

const PATIENCE_MS = 10_000

/** Runs a short step while no other process runs one of the same name. */
export function alone<Result>(home: string, name: string, step: () => Result): Result {
  const deadline = Date.now() + PATIENCE_MS
  while (Date.now() < deadline) {
    const lock = tryLock(home, `step:${name}`)
    try {
      if (lock) return step()
    } finally {
      lock?.release()
    }
    Bun.sleepSync(1 + Math.random() * 4)
  }
  throw new UserError("Another review-tui is holding the conversations and does not let go. Quit it, and try again.")
}

/** Makes this process known under a name until it lets go or dies. Undefined if the name is taken. */
export function announce(home: string, name: string): Lock | undefined {
  // Looking takes the lock for a moment too, and must not be mistaken for holding it.
  return alone(home, name, () => tryLock(home, `presence:${name}`))
}

export function isPresent(home: string, name: string): boolean {
  return alone(home, name, () => {
    const lock = tryLock(home, `presence:${name}`)
    lock?.release()
    return lock === undefined
  })
}

export const INBOX = "inbox"

export function callerOf(id: string): string {
  return `caller:${id}`
}
