import { constants } from "node:os"
import { UserError } from "../engine/base/errors.ts"

/** Asks the user to confirm the spending. The question goes to standard error, so the report can be redirected. */
export async function isConfirmed(): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new UserError("There is no terminal to ask in, so nothing was spent. Add --yes to go ahead.")
  process.stderr.write("Go ahead? [y/N] ")
  for await (const line of console) return /^y(es)?$/i.test(line.trim())
  return false
}

/**
 * Returns a signal that aborts on SIGINT, SIGTERM or SIGHUP, with the exit code as its reason. The first one lets the
 * agents shut down, and a second one exits at once.
 */
export function abortOnSignals(): AbortSignal {
  const stop = new AbortController()
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    const code = 128 + constants.signals[name]
    process.on(name, () => (stop.signal.aborted ? process.exit(code) : stop.abort(code)))
  }
  return stop.signal
}
