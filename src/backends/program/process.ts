import type { Environment } from "../../engine/base/environment.ts"
import { messageOf } from "../../engine/base/errors.ts"
import { within } from "../waiting.ts"
import { descendantsOf, signalAll } from "./family.ts"
import type { Timing } from "./options.ts"
import { running } from "./running.ts"

export interface Launch {
  command: string[]
  cwd: string
  env: Environment
  stdin: string
}

/** What a line of output means for the process: it gets on, it is held up, it has said its last, or it must stop. */
export type Sign = "progress" | "blocked" | "done" | "stop" | undefined

interface Watch extends Pick<Timing, "idle" | "grace"> {
  signal: AbortSignal
  onLine(line: string): Sign
}

type Cause = "silent" | "stopped"
export type Ending = { stderr: string } & ({ kind: "exited"; code: number | string } | { kind: Cause | "not-started" })

const KEPT_OF_STDERR = 8000
/** How many times its grace a program has to get past what it said was in its way. */
const GRACES_WHEN_BLOCKED = 5

async function eachLine(stream: ReadableStream<Uint8Array>, signal: AbortSignal, take: (line: string) => void) {
  const decoder = new TextDecoder()
  let rest = ""
  const write = (bytes: Uint8Array): void => {
    const [first, ...others] = decoder.decode(bytes, { stream: true }).split("\n")
    rest += first
    for (const next of others) {
      take(rest)
      rest = next
    }
  }
  await stream.pipeTo(new WritableStream({ write }), { signal }).catch((error) => {
    if (!signal.aborted) throw error
  })
  if (rest) take(rest)
}

/** Runs a program in a process group of its own, and returns only when it and all that it started have been ended. */
export async function runProgram({ command, cwd, env, stdin }: Launch, watch: Watch): Promise<Ending> {
  if (watch.signal.aborted) return { kind: "stopped", stderr: "" }
  let child: Bun.Subprocess<Blob, "pipe", "pipe">
  try {
    const where = { cwd, env: { ...env, PWD: cwd } }
    child = Bun.spawn(command, { ...where, stdin: new Blob([stdin]), stdout: "pipe", stderr: "pipe", detached: true })
  } catch (error) {
    return { kind: "not-started", stderr: messageOf(error) }
  }
  running.add(child.pid)
  const { promise: interrupted, resolve: interrupt } = Promise.withResolvers<Cause>()
  const stop = (): void => interrupt("stopped")
  watch.signal.addEventListener("abort", stop)
  const silence = setTimeout(interrupt, watch.idle, "silent")
  let lingering: Timer | undefined
  let blocked: Timer | undefined
  let stderr = ""
  const deaf = new AbortController()
  const reading = Promise.all([
    eachLine(child.stdout, deaf.signal, (line) => {
      const sign = watch.onLine(line)
      if (sign === "stop") stop()
      if (sign === "done") lingering ??= setTimeout(stop, watch.grace)
      if (sign === "blocked") blocked ??= setTimeout(stop, watch.grace * GRACES_WHEN_BLOCKED)
      else if (sign) {
        clearTimeout(blocked)
        blocked = undefined
        silence.refresh()
      }
    }),
    eachLine(child.stderr, deaf.signal, (line) => {
      stderr = `${stderr}${line}\n`.slice(-KEPT_OF_STDERR)
    }),
  ])
  reading.catch(stop)

  const cause = await Promise.race([interrupted, child.exited.then(() => undefined)])
  const strays = cause ? descendantsOf(child.pid) : []
  if (cause) signalAll([-child.pid], "SIGTERM")
  await within(watch.grace, child.exited)
  signalAll([-child.pid, ...strays], "SIGKILL")
  await child.exited
  running.delete(child.pid)
  // A daemon that it left behind may hold the pipes open.
  await within(watch.grace, reading)
  deaf.abort()
  watch.signal.removeEventListener("abort", stop)
  await reading.finally(() => {
    for (const timer of [silence, lingering, blocked]) clearTimeout(timer)
  })
  return cause ? { kind: cause, stderr } : { kind: "exited", code: child.signalCode ?? child.exitCode ?? 1, stderr }
}
