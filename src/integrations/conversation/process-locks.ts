import { UserError } from "../../engine/base/errors.ts"
import { type Lock, tryLock } from "../../engine/storage/lock.ts"

export const LOCK_TIMEOUT_MS = 10_000
/** How long `isProcessRunning` waits. A probe takes under a millisecond, so only a suspended process delays it more. */
const PROBE_TIMEOUT_MS = 25

/** Runs a short step under a named lock that all review-tui processes share. */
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

/** Registers this process under a name until it releases the lock or dies. Undefined if the name is taken. */
export function registerProcess(home: string, name: string): Lock | undefined {
  // `isProcessRunning` takes the same lock for a moment. The outer lock keeps that from looking like a registration.
  return withLock(home, name, () => tryLock(home, `presence:${name}`))
}

/** Whether a process is registered under the name. It also returns true if that cannot be found out at once. */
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

/** The name under which the open inbox registers. */
export const INBOX = "inbox"

/** The name under which the process that serves a conversation's request registers. */
export function callerName(id: string): string {
  return `caller:${id}`
}
