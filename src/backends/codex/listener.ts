import type { Environment } from "../../engine/base/environment.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Observation } from "../../engine/schema/answer.ts"
import { priced } from "../price.ts"
import type { Listener, Outcome, Setting } from "../program/dialect.ts"
import { keysIn } from "../program/environment.ts"
import type { Sign } from "../program/process.ts"
import { quoted } from "../secrets.ts"
import { unwrapped } from "./command.ts"
import { CodexEvent, type Counts, type Item } from "./events.ts"
import { faultOf } from "./faults.ts"

const CACHE_WRITE_FACTOR = 1.25

export class CodexListener implements Listener {
  readonly observed: Observation[] = []
  private lastMessage = ""
  private outcome: Outcome | undefined

  constructor(
    private readonly setting: Setting,
    private readonly env: Environment,
  ) {}

  take(line: unknown): Sign {
    const event = CodexEvent.safeParse(line).data
    if (!event) return undefined
    switch (event.type) {
      case "error":
        // Not fatal, and not progress: it may reconnect for ever.
        this.show("notice", quoted(event.message, keysIn(this.env)))
        return undefined
      case "turn.failed":
        this.outcome = faultOf(event.error.message, this.env)
        return "done"
      case "turn.completed":
        if (event.usage) this.bill(event.usage)
        this.outcome ??= [{ text: this.lastMessage }]
        return "done"
      case "item.started":
        if (event.item.command) this.show("tool", `run ${oneLine(unwrapped(event.item.command))}`)
        return "progress"
      case "item.completed":
        this.completed(event.item)
        return "progress"
      case "item.updated":
        return "progress"
    }
  }

  end(): Outcome | undefined {
    return this.outcome
  }

  private show(kind: "tool" | "notice", line: string): void {
    this.setting.hooks.onActivity({ kind, line })
  }

  private completed(item: Item): void {
    const { hooks } = this.setting
    if (item.type === "reasoning") hooks.onActivity({ kind: "thinking", delta: `${item.text}\n` })
    if (item.type === "error") this.show("notice", quoted(item.message, keysIn(this.env)))
    if (item.type === "agent_message") {
      this.lastMessage = item.text
      if (!item.text.trimStart().startsWith("{")) hooks.onActivity({ kind: "text", delta: `${item.text}\n` })
    }
    if (item.type === "command_execution" && item.exit_code !== null) {
      const text = `${item.aggregated_output}\n[Exit code ${item.exit_code}.]`
      for (const source of new Set([unwrapped(item.command), item.command])) {
        this.observed.push({ kind: "command", source, text })
      }
    }
    if (item.type === "web_search") {
      this.show("tool", `web "${item.query}"`)
      if (item.action.url) this.observed.push({ kind: "url", source: item.action.url, text: "" })
    }
  }

  /** OpenAI counts cached tokens among the input. */
  private bill(counts: Counts): void {
    const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite, output_tokens: output } = counts
    const input = Math.max(0, counts.input_tokens - cacheRead - cacheWrite)
    const { hooks, options } = this.setting
    const price = options.price ? { cacheWriteFactor: CACHE_WRITE_FACTOR, ...options.price } : null
    hooks.onUsage(priced({ input, cacheRead, cacheWrite, output }, price))
  }
}
