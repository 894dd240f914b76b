import type { Environment } from "../../engine/base/environment.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Observation } from "../../engine/schema/answer.ts"
import { outgrewContext, unfinished } from "../failures.ts"
import { priced } from "../price.ts"
import type { ProcessListener, ProcessResult, ProgramCall } from "../program/adapter.ts"
import { environmentSecrets } from "../program/environment.ts"
import type { LineStatus } from "../program/process.ts"
import { errorExcerpt } from "../secrets.ts"
import { CodexEvent, type CodexItem, type CodexUsage, unwrapCommand } from "./events.ts"
import { codexFault } from "./faults.ts"

const CACHE_WRITE_FACTOR = 1.25
/**
 * The most tool calls that an agent may make. It stops one that loops, since Codex has no limit on turns and reports
 * its usage only at the end.
 */
const MAX_TOOL_CALLS = 400
/**
 * Marks the line in Codex's log that says it summarised the conversation. No event reports that, and it cannot be
 * turned off.
 */
const COMPACTION = "run_auto_compact"
export const LOG_FILTER = `error,[${COMPACTION}]=trace`
const OWN_SHELL =
  "Codex used its own shell, although it was told to switch it off. That shell can read files outside the repository."

export class CodexListener implements ProcessListener {
  readonly observed: Observation[] = []
  private lastMessage = ""
  private toolCalls = 0
  private outcome: ProcessResult | undefined

  constructor(
    private readonly programCall: ProgramCall,
    private readonly env: Environment,
  ) {}

  take(line: unknown): LineStatus {
    const event = CodexEvent.safeParse(line).data
    if (!event) return undefined
    switch (event.type) {
      case "error":
        // An error event is not fatal. It is not progress either, since Codex may reconnect for ever.
        this.show("notice", errorExcerpt(event.message, environmentSecrets(this.env)))
        return undefined
      case "turn.failed":
        this.outcome ??= codexFault(event.error.message, this.env)
        return "done"
      case "turn.completed":
        if (event.usage) this.bill(event.usage)
        this.outcome ??= [{ text: this.lastMessage }]
        return "done"
      case "item.started":
        if (event.item.type === "mcp_tool_call" && ++this.toolCalls > MAX_TOOL_CALLS) {
          this.outcome = unfinished("Codex", `it was stopped after ${MAX_TOOL_CALLS} tool calls`)
          return "stop"
        }
        if (event.item.command) this.show("tool", `run ${oneLine(unwrapCommand(event.item.command))}`)
        return "progress"
      case "item.completed":
        this.completed(event.item)
        return "progress"
      case "item.updated":
        return "progress"
    }
  }

  takeLog(line: string): LineStatus {
    if (!line.includes(COMPACTION)) return undefined
    this.outcome = outgrewContext("Codex")
    return "stop"
  }

  end(): ProcessResult | undefined {
    return this.outcome
  }

  private show(kind: "tool" | "notice", line: string): void {
    this.programCall.hooks.onActivity({ kind, line })
  }

  private completed(item: CodexItem): void {
    const { hooks } = this.programCall
    if (item.type === "reasoning") hooks.onActivity({ kind: "thinking", delta: `${item.text}\n` })
    if (item.type === "error") this.show("notice", errorExcerpt(item.message, environmentSecrets(this.env)))
    if (item.type === "agent_message") {
      this.lastMessage = item.text
      if (!item.text.trimStart().startsWith("{")) hooks.onActivity({ kind: "text", delta: `${item.text}\n` })
    }
    if (item.type === "command_execution" && item.exit_code !== null) {
      hooks.onCaveat?.(OWN_SHELL)
      const text = `${item.aggregated_output}\n[Exit code ${item.exit_code}.]`
      for (const source of new Set([unwrapCommand(item.command), item.command])) {
        this.observed.push({ kind: "command", source, text })
      }
    }
    if (item.type === "web_search") {
      this.show("tool", `web "${item.query}"`)
      if (item.action.url) this.observed.push({ kind: "url", source: item.action.url, text: "" })
    }
  }

  /** Reports a turn's usage. OpenAI counts cached tokens as input, so they are subtracted. */
  private bill(counts: CodexUsage): void {
    const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite, output_tokens: output } = counts
    const input = Math.max(0, counts.input_tokens - cacheRead - cacheWrite)
    const { hooks, options } = this.programCall
    const price = options.price ? { cacheWriteFactor: CACHE_WRITE_FACTOR, ...options.price } : null
    hooks.onUsage(priced({ input, cacheRead, cacheWrite, output }, price))
  }
}
