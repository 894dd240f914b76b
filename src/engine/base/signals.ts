import { constants } from "node:os"

/** The signals that tell the process to stop. */
export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const
export type StopSignal = (typeof STOP_SIGNALS)[number]

/** The exit code with which shells report that a signal ended a process. */
export function exitCodeOfSignal(signal: StopSignal): number {
  return 128 + constants.signals[signal]
}

/** Returns an abort signal that fires when the process is told to stop. */
export function abortOnStop(): AbortSignal {
  const stop = new AbortController()
  for (const signal of STOP_SIGNALS) process.once(signal, () => stop.abort())
  return stop.signal
}

/** Like `abortOnStop`, but the abort's reason is the exit code, and a second signal exits at once. */
export function abortThenExitOnStop(): AbortSignal {
  const stop = new AbortController()
  for (const signal of STOP_SIGNALS) {
    const code = exitCodeOfSignal(signal)
    process.on(signal, () => (stop.signal.aborted ? process.exit(code) : stop.abort(code)))
  }
  return stop.signal
}
