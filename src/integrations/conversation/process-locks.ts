import { UserError } from "../../engine/base/errors.ts"
import { type Lock, tryLock } from "../../engine/storage/lock.ts"

export const LOCK_TIMEOUT_MS = 10_000
/** A look takes well under a millisecond, so only a suspended process holds one up for longer. */
const PROBE_TIMEOUT_MS = 25

/** Runs a short step while no other process runs one of the same name. */
export function withLock<Value>(home: string, name: string, step: () => Value, timeoutMs = LOCK_TIMEOUT_MS): Value {
  const lock = waitForLock(home, name, timeoutMs)
  if (!lock)
    throw new UserError("Another review-tui is holding the conversations and does not let go. Quit it, and try again.")
  try {
    return step()
  } finally {
    lock.release()
  }
}

function waitForLock(home: string, name: string, timeoutMs: number): Lock | undefined {
  const deadline = Date.now() + timeoutMs
  for (;;) {
    const lock = tryLock(home, `step:${name}`)
    if (lock || Date.now() >= deadline) return lock
    Bun.sleepSync(1 + Math.random() * 4)
  }
}

/** Makes this process known under a name until it lets go or dies. Undefined if the name is taken. */
export function registerProcess(home: string, name: string): Lock | undefined {
  // Looking takes the lock for a moment too, and must not be mistaken for holding it.
  return withLock(home, name, () => tryLock(home, `presence:${name}`))
}

/** True too if it cannot be told at once. */
export function isProcessRunning(home: string, name: string): boolean {
  const guard = waitForLock(home, name, PROBE_TIMEOUT_MS)
  try {
    const lock = guard && tryLock(home, `presence:${name}`)
    lock?.release()
    return lock === undefined
  } finally {
    guard?.release()
  }
}

export const INBOX = "inbox"

export function callerName(id: string): string {
  return `caller:${id}`
}
