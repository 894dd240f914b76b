import { messageOf } from "../base/errors.ts"
import { oneLine } from "../base/text/printable.ts"
import { describeLimit, type Limits } from "../sandbox/limits.ts"
import type { CommandResult } from "../sandbox/process.ts"
import { Workbench } from "../sandbox/workbench.ts"
import type { Observation } from "../schema/answer.ts"
import type { CallHooks, Scope, ToolResult } from "../schema/backend.ts"

const INSTEAD = "Use read_file, list_files and search, and do not cite this command as evidence."

function ending({ end, code }: CommandResult, limits: Limits): string {
  if (end !== "exit" && end !== "cancelled") return `[${describeLimit(end, limits)}.]`
  return code === null ? "[Ended by a signal.]" : `[Exit code ${code}.]`
}

/** Runs the `run_command` tool for one agent call. Its commands run in turn, in one workbench. */
export class Shell implements AsyncDisposable {
  /** The commands that really ran, each with the text that the agent was shown. */
  readonly observed: Observation[] = []
  private readonly workbench: Workbench
  private readonly closing = new AbortController()
  private last: Promise<unknown> = Promise.resolve()

  /** With `asksFirst`, there is no sandbox, and a command runs only if the user allows it. */
  constructor(
    scope: Scope,
    private readonly hooks: CallHooks,
    private readonly asksFirst = false,
    limits?: Partial<Limits>,
  ) {
    this.workbench = new Workbench(scope, { withoutSandbox: asksFirst, limits })
  }

  run(command: string): Promise<ToolResult> {
    const result = this.last
      .then(() => this.perform(command))
      .catch((error) => ({ text: `Not run: ${messageOf(error)}. ${INSTEAD}`, isError: true }))
    this.last = result
    return result
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.closing.abort()
    await this.last
    await this.workbench[Symbol.asyncDispose]()
  }

  private async perform(command: string): Promise<ToolResult> {
    const { hooks, workbench } = this
    const signal = AbortSignal.any([hooks.signal, this.closing.signal])
    signal.throwIfAborted()
    hooks.onActivity({ kind: "tool", line: `run ${oneLine(command).slice(0, 300)}` })
    if (this.asksFirst) {
      if (!(await hooks.permit?.(command))) throw new Error("the user declined")
      hooks.onCaveat?.('Commands that you allowed ran without a sandbox. "review-tui doctor" says how to get one.')
    }
    const result = await workbench.run(command, signal)
    const text = [result.output.trimEnd(), ending(result, workbench.limits)].filter(Boolean).join("\n")
    this.observed.push({ kind: "command", source: command, text })
    return { text, isError: result.end !== "exit" }
  }
}
