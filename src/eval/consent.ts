import { constants } from "node:os"
import { UserError } from "../engine/base/errors.ts"

/** Asks on standard error, so that the result can be sent to a file. */
export async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new UserError("There is no terminal to ask in, so nothing was spent. Add --yes to go ahead.")
  process.stderr.write("Go ahead? [y/N] ")
  for await (const line of console) return /^y(es)?$/i.test(line.trim())
  return false
}

/** Its reason is the exit code. The first signal lets the agents end, and a second one does not wait. */
export function abortOnSignals(): AbortSignal {
  const stop = new AbortController()
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    const code = 128 + constants.signals[name]
    process.on(name, () => (stop.signal.aborted ? process.exit(code) : stop.abort(code)))
  }
  return stop.signal
}
