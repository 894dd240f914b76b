import { resolve } from "node:path"
import type Anthropic from "@anthropic-ai/sdk"
import type { Environment } from "../../engine/base/environment.ts"
import { pathFromRoot } from "../../engine/repo/root.ts"
import type { Failure, Observation } from "../../engine/schema/answer.ts"
import { describeLookup } from "../../engine/tools/lookups.ts"
import { SPENT } from "../failures.ts"
import type { Listener, Outcome, Said, Setting } from "../program/dialect.ts"
import type { Sign } from "../program/process.ts"
import { type Block, ClaudeEvent, type Result, SearchResults } from "./events.ts"
import { faultOf, faultOfSigns, isLimited, type Signs } from "./faults.ts"
import { Meter } from "./meter.ts"

const ANSWER_TOOL = "StructuredOutput"

function describeUse({ name, input }: Block, root: string): string {
  const { file_path, path: folder, pattern = "", glob, offset, limit, query } = Object(input)
  const path = (file_path ?? folder) && pathFromRoot(root, resolve(root, String(file_path ?? folder)))
  const end_line = limit && Number(offset ?? 1) + Number(limit) - 1
  if (name === "Read") return describeLookup({ name: "read_file", input: { path, start_line: offset, end_line } })
  if (name === "Grep") return describeLookup({ name: "search", input: { pattern, path, glob } })
  if (name === "Glob") return describeLookup({ name: "list_files", input: { path, glob: pattern } })
  return name === "WebSearch" ? `web "${query}"` : String(name)
}

export class ClaudeListener implements Listener {
  readonly observed: Observation[] = []
  private readonly uses = new Map<Block["id"], Block>()
  /** Claude Code has the model mend these itself, and would not mind a finding getting lost on the way. */
  private readonly sentBack: Said[] = []
  private readonly signs: Signs = {}
  private readonly meter: Meter
  private result: Result | undefined
  private stoppedFor: Failure | undefined

  constructor(
    private readonly setting: Setting,
    private readonly env: Environment,
  ) {
    this.meter = new Meter(setting)
  }

  take(line: unknown): Sign {
    const event = ClaudeEvent.safeParse(line).data
    if (!event) return undefined
    const { hooks } = this.setting
    switch (event.type) {
      case "system":
        if (event.status === "requesting" && !this.result && hooks.budget() <= 0) {
          this.stoppedFor = SPENT
          return "stop"
        }
        if (event.subtype === "api_retry") {
          hooks.onActivity({ kind: "notice", line: `${event.error?.replaceAll("_", " ") ?? "fault"}, trying again` })
        }
        return undefined
      case "stream_event":
        this.stream(event.event)
        break
      case "assistant":
        this.signs.error = event.error
        for (const block of event.message.content) if (block.type === "tool_use") this.used(block)
        break
      case "user":
        for (const block of event.message.content) this.answered(block, event.tool_use_result)
        break
      case "rate_limit_event":
        this.signs.limit = event.rate_limit_info
        // It may wait for hours until the limit resets.
        return isLimited(this.signs.limit) ? "blocked" : undefined
      case "result":
        this.result = event
        return "done"
    }
    return "progress"
  }

  end(): Outcome | undefined {
    const { result, signs, sentBack } = this
    this.meter.settle(result)
    if (this.stoppedFor && !result?.structured_output) return this.stoppedFor
    if (!result) return faultOfSigns(signs, this.env)
    if (result.subtype === "error_max_structured_output_retries") return sentBack.length > 0 ? sentBack : [{ text: "" }]
    // Without structured output, the closing words are prose whatever they look like.
    const last = { value: result.structured_output ?? result.result }
    return faultOf(result, signs, this.env) ?? [...sentBack, last]
  }

  private stream(event: Anthropic.RawMessageStreamEvent): void {
    const { onActivity } = this.setting.hooks
    const delta = event.type === "content_block_delta" ? event.delta : undefined
    if (delta?.type === "text_delta" && delta.text) onActivity({ kind: "text", delta: delta.text })
    if (delta?.type === "thinking_delta" && delta.thinking) onActivity({ kind: "thinking", delta: delta.thinking })
    this.meter.take(event)
  }

  private used(use: Block): void {
    this.uses.set(use.id, use)
    const { hooks, call } = this.setting
    if (use.name !== ANSWER_TOOL) hooks.onActivity({ kind: "tool", line: describeUse(use, call.root) })
  }

  private answered({ tool_use_id, is_error }: Block, details: unknown): void {
    const use = this.uses.get(tool_use_id)
    if (use?.name === ANSWER_TOOL && is_error) this.sentBack.push({ value: use.input })
    if (use?.name !== "WebSearch") return
    if (is_error) this.setting.hooks.onCaveat?.("A web search by Claude Code failed, so some facts went unchecked.")
    const links = SearchResults.safeParse(details).data?.results.flatMap(({ content }) => content) ?? []
    this.observed.push(...links.map(({ url, title }): Observation => ({ kind: "url", source: url, text: title ?? "" })))
  }
}
