import { constants } from "node:os"
import { descendantsOf, signalAll } from "./family.ts"

/** The programs that have been started and not yet ended. None outlives us. */
export const running = new Set<number>()

function killAll(): void {
  for (const pid of running) signalAll([-pid, ...descendantsOf(pid)], "SIGKILL")
}

/** A signal that nobody handles skips the exit event, and the terminal's Ctrl-C does not reach another process group. */
function guard(signal: NodeJS.Signals): void {
  // It goes first and removes itself, so that other listeners see only each other.
  process.prependOnceListener(signal, () => {
    if (process.listenerCount(signal) > 0) return void setImmediate(guard, signal)
    process.exit(128 + constants.signals[signal])
  })
}

// A crash or a second Ctrl-C leaves no time to ask politely.
process.on("exit", killAll)
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) guard(signal)
