/** How a command ended, and what it printed on both streams. */
export interface CommandResult {
  output: string
  end: "exit" | "time" | "output" | "cancelled"
  /** Null if a signal ended it. */
  code: number | null
}

export interface Bounds {
  signal: AbortSignal
  timeoutMs: number
}

const HEAD = 12_000
const TAIL = 4000
export const MAX_OUTPUT_MB = 10
const DRAIN_MS = 500

/** Keeps the start and the end of a text of any length, and drops the middle. */
class HeadAndTail {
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
    return this.head + (cut > 0 ? `\n[${cut} characters cut]\n` : "") + this.tail
  }
}

/** Runs a program with limits on time and output, then kills its whole process group. Only stdout is read. */
export async function runBounded(
  argv: string[],
  cwd: string,
  env: Record<string, string>,
  bounds: Bounds,
): Promise<CommandResult> {
  const { signal, timeoutMs } = bounds
  if (signal.aborted) return { output: "", end: "cancelled", code: null }
  const child = Bun.spawn(argv, { cwd, env, stdin: "ignore", stderr: "ignore", detached: true })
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
  const timer = setTimeout(stop, timeoutMs, "time")
  signal.addEventListener("abort", cancel)
  process.on("exit", kill)

  const output = new HeadAndTail()
  const reader = child.stdout.getReader()
  const read = async (): Promise<void> => {
    const decoder = new TextDecoder()
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      output.add(decoder.decode(part.value, { stream: true }))
      if (output.length > MAX_OUTPUT_MB * 1e6) return stop("output")
    }
  }
  const reading = read().catch(() => {})
  await child.exited
  clearTimeout(timer)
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
