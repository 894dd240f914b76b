import { UserError } from "../../engine/base/errors.ts"
import { type Lock, tryLock } from "../../engine/storage/lock.ts"

export const PATIENCE_MS = 10_000
/** A look takes well under a millisecond, so only a suspended process holds one up for longer. */
const GLANCE_MS = 25

/** Runs a short step while no other process runs one of the same name. */
export function alone<Result>(home: string, name: string, step: () => Result, patienceMs = PATIENCE_MS): Result {
  const lock = awaitTurn(home, name, patienceMs)
  if (!lock)
    throw new UserError("Another review-tui is holding the conversations and does not let go. Quit it, and try again.")
  try {
    return step()
  } finally {
    lock.release()
  }
}

function awaitTurn(home: string, name: string, patienceMs: number): Lock | undefined {
  const deadline = Date.now() + patienceMs
  for (;;) {
    const lock = tryLock(home, `step:${name}`)
    if (lock || Date.now() >= deadline) return lock
    Bun.sleepSync(1 + Math.random() * 4)
  }
}

/** Makes this process known under a name until it lets go or dies. Undefined if the name is taken. */
export function announce(home: string, name: string): Lock | undefined {
  // Looking takes the lock for a moment too, and must not be mistaken for holding it.
  return alone(home, name, () => tryLock(home, `presence:${name}`))
}

/** True too if it cannot be told at once. */
export function isPresent(home: string, name: string): boolean {
  const turn = awaitTurn(home, name, GLANCE_MS)
  try {
    const lock = turn && tryLock(home, `presence:${name}`)
    lock?.release()
    return lock === undefined
  } finally {
    turn?.release()
  }
}

export const INBOX = "inbox"

export function callerOf(id: string): string {
  return `caller:${id}`
}
