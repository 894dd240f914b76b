import { messageOf } from "../base/errors.ts"
import { oneLine } from "../base/text/printable.ts"
import { type Bounds, type CommandResult, MAX_OUTPUT_MB } from "../sandbox/bounded.ts"
import { runConfined, runUnconfined } from "../sandbox/run.ts"
import { sandboxStatus } from "../sandbox/status.ts"
import type { Observation } from "../schema/answer.ts"
import type { CallHooks, Scope } from "../schema/backend.ts"
import type { ToolResult } from "./lookups.ts"

const INSTEAD = "Use read_file, list_files and search, and do not cite this command as evidence."

function ending({ end, code }: CommandResult, timeoutMs: number): string {
  if (end === "time") return `[Stopped after ${timeoutMs / 1000} s.]`
  if (end === "output") return `[Stopped after ${MAX_OUTPUT_MB} MB of output.]`
  return code === null ? "[Ended by a signal.]" : `[Exit code ${code}.]`
}

/** Waits for the user's answer, but returns false as soon as the call is cancelled. */
async function unlessCancelled(answer: Promise<boolean>, signal: AbortSignal): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const cancel = (): void => resolve(false)
  if (signal.aborted) cancel()
  signal.addEventListener("abort", cancel)
  return Promise.race([promise, answer]).finally(() => signal.removeEventListener("abort", cancel))
}

/** Runs the `run_command` tool for one agent call. Commands run in turn, so the user is asked about one at a time. */
export class Shell {
  /** The commands that really ran, each with the text that the agent was shown. */
  readonly observed: Observation[] = []
  private readonly said = new Set<string>()
  private last: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly scope: Scope,
    private readonly hooks: CallHooks,
    private readonly timeoutMs: number,
  ) {}

  run(command: string): Promise<ToolResult> {
    const result = this.last
      .then(() => this.perform(command))
      .catch((error) => ({ text: `Not run: ${messageOf(error)}`, isError: true }))
    this.last = result
    return result
  }

  private async perform(command: string): Promise<ToolResult> {
    const { hooks, timeoutMs } = this
    hooks.signal.throwIfAborted()
    hooks.onActivity({ kind: "tool", line: `run ${oneLine(command)}` })
    const ran = await this.start(command, { signal: hooks.signal, timeoutMs })
    const text = [ran.output.trimEnd(), ending(ran, timeoutMs)].filter(Boolean).join("\n")
    this.observed.push({ kind: "command", source: command, text })
    return { text, isError: ran.end !== "exit" }
  }

  private async start(command: string, bounds: Bounds): Promise<CommandResult> {
    const { hooks, scope } = this
    const { available, remedy } = await sandboxStatus(scope.root)
    if (available) return runConfined(command, scope, bounds)
    if (!hooks.permit) {
      this.say(`Commands were refused, because there is no sandbox. ${remedy}`)
      throw new Error(`this machine has no sandbox, so no command can run. ${INSTEAD}`)
    }
    hooks.signal.throwIfAborted()
    if (!(await unlessCancelled(hooks.permit(command), hooks.signal))) throw new Error(`the user declined. ${INSTEAD}`)
    this.say(`Commands that you allowed ran without a sandbox. ${remedy}`)
    return runUnconfined(command, scope.root, bounds)
  }

  private say(caveat: string): void {
    if (!this.said.has(caveat)) this.hooks.onCaveat?.(caveat)
    this.said.add(caveat)
  }
}
