import { messageOf } from "../../engine/base/errors.ts"
import { exitCodeOfSignal, STOP_SIGNALS, type StopSignal } from "../../engine/base/signals.ts"
import { linesOf } from "../../engine/base/text/stream-lines.ts"
import { emptyOutputLimit, waitAtMost } from "../waiting.ts"
import type { ProgramTiming } from "./options.ts"
import { descendantsOf, signalAll } from "./process-tree.ts"
import { type ProcessSpec, spawnWatched } from "./watchdog.ts"

/**
 * What a line of output says of the process: it is working, it is alive but has nothing to show, it is held up, it has
 * finished, or it must be stopped.
 */
export type LineStatus = "progress" | "empty" | "blocked" | "done" | "stop" | undefined

interface ProcessWatch extends Pick<ProgramTiming, "idle" | "grace"> {
  signal: AbortSignal
  onLine(line: string): LineStatus
  /** Takes a line of standard error. */
  onLog?(line: string): LineStatus
  /** Whether the program is waiting for us. That time does not count as silence. */
  isBusy?(): boolean
}

type StopCause = "silent" | "empty" | "stopped"
export type ProcessExit = { stderr: string } & (
  | { kind: "exited"; code: number | string }
  | { kind: StopCause | "not-started" }
)

const KEPT_OF_STDERR = 8000
/** A program that reports being blocked is stopped after this many grace periods. */
const GRACES_WHEN_BLOCKED = 5

/** The process ids of the programs that are running. They are all killed when we exit. */
const running = new Set<number>()

function killAll(): void {
  for (const pid of running) signalAll([-pid, ...descendantsOf(pid)], "SIGKILL")
}

/**
 * Exits on a signal that nothing else handles, so that the programs are killed. An unhandled signal would skip the exit
 * event, and the terminal's Ctrl-C does not reach another process group.
 */
function guard(signal: StopSignal): void {
  // This listener runs first and removes itself, so that other listeners do not count it.
  process.prependOnceListener(signal, () => {
    if (process.listenerCount(signal) > 0) return void setImmediate(guard, signal)
    process.exit(exitCodeOfSignal(signal))
  })
}

// After a crash or a second Ctrl-C there is no time for SIGTERM, so SIGKILL is sent at once.
process.on("exit", killAll)
for (const signal of STOP_SIGNALS) guard(signal)

async function eachLine(stream: ReadableStream<Uint8Array>, signal: AbortSignal, take: (line: string) => void) {
  for await (const line of linesOf(stream, signal)) take(line.replace(/\n$/, ""))
}

/** Runs a program in a process group of its own, and returns only when it and all that it started have been ended. */
export async function runProgram(spec: ProcessSpec, watch: ProcessWatch): Promise<ProcessExit> {
  if (watch.signal.aborted) return { kind: "stopped", stderr: "" }
  let started: ReturnType<typeof spawnWatched>
  try {
    started = spawnWatched(spec)
  } catch (error) {
    return { kind: "not-started", stderr: messageOf(error) }
  }
  const { child, endWatchdog } = started
  running.add(child.pid)
  const { promise: interrupted, resolve: interrupt } = Promise.withResolvers<StopCause>()
  const stop = (): void => interrupt("stopped")
  watch.signal.addEventListener("abort", stop)
  const silence: Timer = setTimeout(() => (watch.isBusy?.() ? silence.refresh() : interrupt("silent")), watch.idle)
  const unproductive: Timer = setTimeout(
    () => (watch.isBusy?.() ? unproductive.refresh() : interrupt("empty")),
    emptyOutputLimit(watch.idle),
  )
  let lingering: Timer | undefined
  let blocked: Timer | undefined
  let stderr = ""
  const stopReading = new AbortController()
  const reading = Promise.all([
    eachLine(child.stdout, stopReading.signal, (line) => {
      const status = watch.onLine(line)
      if (status === "stop") stop()
      if (status === "done") lingering ??= setTimeout(stop, watch.grace)
      if (status === "blocked") blocked ??= setTimeout(stop, watch.grace * GRACES_WHEN_BLOCKED)
      else if (status) {
        clearTimeout(blocked)
        blocked = undefined
        silence.refresh()
        if (status !== "empty") unproductive.refresh()
      }
    }),
    eachLine(child.stderr, stopReading.signal, (line) => {
      if (watch.onLog?.(line) === "stop") stop()
      stderr = `${stderr}${line}\n`.slice(-KEPT_OF_STDERR)
    }),
  ])
  reading.catch(stop)

  const cause = await Promise.race([interrupted, child.exited.then(() => undefined)])
  const descendants = cause ? descendantsOf(child.pid) : []
  if (cause) signalAll([-child.pid], "SIGTERM")
  await waitAtMost(watch.grace, child.exited)
  signalAll([-child.pid, ...descendants], "SIGKILL")
  endWatchdog()
  await child.exited
  running.delete(child.pid)
  // A daemon that it left behind may hold the pipes open.
  await waitAtMost(watch.grace, reading)
  stopReading.abort()
  watch.signal.removeEventListener("abort", stop)
  await reading.finally(() => {
    for (const timer of [silence, unproductive, lingering, blocked]) clearTimeout(timer)
  })
  return cause ? { kind: cause, stderr } : { kind: "exited", code: child.signalCode ?? child.exitCode ?? 1, stderr }
}
