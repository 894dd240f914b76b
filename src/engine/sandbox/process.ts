import { exceededLimit, type LimitName, type Limits } from "./limits.ts"

/** A program that is ready to start. */
export interface Launch {
  argv: string[]
  cwd: string
  env: Record<string, string>
}

/** How a command ended, and what it printed on both streams. */
export interface CommandResult {
  output: string
  end: "exit" | "cancelled" | LimitName
  /** Null if a signal ended it. */
  code: number | null
}

const HEAD = 20_000
const TAIL = 10_000
const DRAIN_MS = 500
const WATCH_MS = 250

/** Keeps the beginning and the end of a text of any length. */
class ClippedText {
  private head = ""
  private tail = ""
  length = 0

  add(text: string): void {
    const room = HEAD - this.head.length
    this.head += text.slice(0, room)
    this.tail = (this.tail + text.slice(room)).slice(-TAIL)
    this.length += text.length
  }

  toString(): string {
    const cut = this.length - HEAD - TAIL
    return (this.head + (cut > 0 ? `\n[${cut} characters cut]\n` : "") + this.tail).toWellFormed()
  }
}

/** Runs a program within the limits, in a process group of its own, of which nothing is left afterwards. */
export async function runLimited(
  { argv, cwd, env }: Launch,
  limits: Limits,
  signal: AbortSignal,
  isDiskFull: () => Promise<boolean>,
): Promise<CommandResult> {
  if (signal.aborted) return { output: "", end: "cancelled", code: null }
  // One pipe for both streams keeps their lines in order. A crash must not fill the disk with a core file.
  const withOnePipe = ["/bin/sh", "-c", 'ulimit -c 0; exec "$@" 2>&1', "sh", ...argv]
  const child = Bun.spawn(withOnePipe, { cwd, env, stdin: "ignore", stderr: "ignore", detached: true })
  let end: CommandResult["end"] = "exit"
  const kill = (): void => {
    try {
      process.kill(-child.pid, "SIGKILL")
    } catch {
      // The group is empty already.
    }
  }
  const stop = (why: CommandResult["end"]): void => {
    if (end === "exit") end = why
    kill()
  }
  const cancel = (): void => stop("cancelled")
  const timer = setTimeout(stop, limits.timeMs, "time")
  let isRunning = true
  const watch = async (): Promise<void> => {
    const exceeded = exceededLimit(child.pid, limits) ?? ((await isDiskFull()) ? "disk" : undefined)
    if (!isRunning) return
    if (exceeded) stop(exceeded)
    else watcher.refresh()
  }
  const watcher = setTimeout(watch, WATCH_MS)
  signal.addEventListener("abort", cancel)
  process.on("exit", kill)

  const output = new ClippedText()
  const reader = child.stdout.getReader()
  const read = async (): Promise<void> => {
    const decoder = new TextDecoder()
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      output.add(decoder.decode(part.value, { stream: true }))
      if (output.length > limits.outputBytes) return stop("output")
    }
  }
  const reading = read().catch(() => {})
  await child.exited
  isRunning = false
  clearTimeout(timer)
  clearTimeout(watcher)
  signal.removeEventListener("abort", cancel)
  process.off("exit", kill)
  kill()
  // A daemon that left the group may hold the pipe open for ever.
  const drain = setTimeout(() => reader.cancel().catch(() => {}), DRAIN_MS)
  await reading
  clearTimeout(drain)
  await reader.cancel().catch(() => {})
  return { output: output.toString(), end, code: child.exitCode }
}
