import { resolve } from "node:path"
import type Anthropic from "@anthropic-ai/sdk"
import type { Environment } from "../../engine/base/environment.ts"
import { pathFromRoot } from "../../engine/repo/root.ts"
import type { Failure, Observation } from "../../engine/schema/answer.ts"
import { describeLookup } from "../../engine/tools/lookups.ts"
import { outgrewContext, SPENT } from "../failures.ts"
import type { ProcessListener, ProcessResult, ProgramCall, RawAnswer } from "../program/adapter.ts"
import type { LineStatus } from "../program/process.ts"
import type { RetryableFault } from "../retry.ts"
import { COMMAND_TOOL, type ControlChannel, NO_COMMAND_TOOL } from "./control.ts"
import { type ClaudeBlock, ClaudeEvent, type ClaudeResult, SearchResults, type SystemEvent } from "./events.ts"
import { claudeFault, faultOfRetry, faultOfWarnings, isLimited, type Warnings } from "./faults.ts"
import { UsageMeter } from "./meter.ts"

const ANSWER_TOOL = "StructuredOutput"
/** How often Claude Code retries by default. It can be set to retry for ever, so later retries are not progress. */
const USUAL_RETRIES = 10

function describeUse({ name, input }: ClaudeBlock, root: string): string {
  const { file_path, path: folder, pattern = "", glob, offset, limit, query } = Object(input)
  const path = (file_path ?? folder) && pathFromRoot(root, resolve(root, String(file_path ?? folder)))
  const end_line = limit && Number(offset ?? 1) + Number(limit) - 1
  if (name === "Read") return describeLookup({ name: "read_file", input: { path, start_line: offset, end_line } })
  if (name === "Grep") return describeLookup({ name: "search", input: { pattern, path, glob } })
  if (name === "Glob") return describeLookup({ name: "list_files", input: { path, glob: pattern } })
  return name === "WebSearch" ? `web "${query}"` : String(name)
}

function isEmptyThought(event: Anthropic.RawMessageStreamEvent): boolean {
  return event.type === "content_block_delta" && event.delta?.type === "thinking_delta" && !event.delta.thinking
}

export class ClaudeListener implements ProcessListener {
  readonly observed: Observation[] = []
  private readonly uses = new Map<ClaudeBlock["id"], ClaudeBlock>()
  /** Answers that Claude Code rejected and had the model redo. They are kept so that no finding is lost in the redo. */
  private readonly sentBack: RawAnswer[] = []
  private readonly warnings: Warnings = {}
  private readonly meter: UsageMeter
  private result: ClaudeResult | undefined
  private stoppedFor: Failure | RetryableFault | undefined

  constructor(
    private readonly programCall: ProgramCall,
    private readonly env: Environment,
    private readonly channel?: ControlChannel,
  ) {
    this.meter = new UsageMeter(programCall)
  }

  get hasRejectedAnswers(): boolean {
    return this.result?.subtype === "error_max_structured_output_retries"
  }

  take(line: unknown): LineStatus {
    const event = ClaudeEvent.safeParse(line).data
    if (!event) return undefined
    switch (event.type) {
      case "system":
        return this.system(event)
      case "control_request":
        void this.channel?.take(event)
        break
      case "stream_event":
        this.stream(event.event)
        return isEmptyThought(event.event) ? "empty" : "progress"
      case "assistant":
        this.warnings.error = event.error
        for (const block of event.message.content) if (block.type === "tool_use") this.used(block)
        break
      case "user":
        for (const block of event.message.content) this.answered(block, event.tool_use_result)
        break
      case "rate_limit_event":
        this.warnings.limit = event.rate_limit_info
        // It may wait for hours until the limit resets.
        return isLimited(this.warnings.limit) ? "blocked" : undefined
      case "result":
        this.result = event
        this.channel?.close()
        return "done"
    }
    return "progress"
  }

  end(): ProcessResult | undefined {
    const { result, warnings, sentBack } = this
    this.channel?.close()
    this.meter.settle(result)
    // An answer that arrived just as the spend limit was reached is paid for, so it is kept.
    if (this.stoppedFor && !(this.stoppedFor === SPENT && result?.structured_output)) return this.stoppedFor
    if (!result) return faultOfWarnings(warnings, this.env)
    if (this.hasRejectedAnswers) return sentBack.length > 0 ? sentBack : [{ text: "" }]
    // Without structured output the last message counts as prose, even if it looks like JSON.
    const last = { value: result.structured_output ?? result.result }
    return claudeFault(result, warnings, this.env) ?? [...sentBack, last]
  }

  private system(event: SystemEvent): LineStatus {
    const { hooks } = this.programCall
    if (this.result) return undefined
    if (event.status === "requesting" && hooks.budget() <= 0) return this.stop(SPENT)
    if (event.status === "compacting" || event.subtype === "compact_boundary") {
      return this.stop(outgrewContext("Claude Code"))
    }
    if (event.subtype === "init" && this.channel && !event.tools.includes(COMMAND_TOOL))
      hooks.onCaveat?.(NO_COMMAND_TOOL)
    if (event.subtype !== "api_retry") return undefined
    const fault = faultOfRetry(event, this.uses.size > 0, this.env)
    if (fault) return this.stop(fault)
    const when = event.retry_delay_ms >= 2000 ? ` in ${Math.round(event.retry_delay_ms / 1000)} s` : ""
    hooks.onActivity({ kind: "notice", line: `${event.error?.replaceAll("_", " ") ?? "fault"}, trying again${when}` })
    // The server may ask for waits that together exceed the idle limit.
    return event.attempt <= USUAL_RETRIES && !isLimited(this.warnings.limit) ? "progress" : undefined
  }

  private stop(fault: Failure | RetryableFault): LineStatus {
    this.stoppedFor ??= fault
    return "stop"
  }

  private stream(event: Anthropic.RawMessageStreamEvent): void {
    const { onActivity } = this.programCall.hooks
    const delta = event.type === "content_block_delta" ? event.delta : undefined
    if (delta?.type === "text_delta" && delta.text) onActivity({ kind: "text", delta: delta.text })
    if (delta?.type === "thinking_delta" && delta.thinking) onActivity({ kind: "thinking", delta: delta.thinking })
    if (delta?.type === "input_json_delta" && this.programCall.call.produces === "summary") {
      onActivity({ kind: "tool-input", delta: delta.partial_json })
    }
    this.meter.take(event)
  }

  private used(use: ClaudeBlock): void {
    this.uses.set(use.id, use)
    const { hooks, call } = this.programCall
    // A command is not reported here, since the workbench that runs it does so.
    if (use.name !== ANSWER_TOOL && use.name !== COMMAND_TOOL)
      hooks.onActivity({ kind: "tool", line: describeUse(use, call.root) })
  }

  private answered({ tool_use_id, is_error }: ClaudeBlock, details: unknown): void {
    const use = this.uses.get(tool_use_id)
    if (use?.name === ANSWER_TOOL && is_error) this.sentBack.push({ value: use.input })
    if (use?.name !== "WebSearch") return
    if (is_error) this.programCall.hooks.onCaveat?.("A web search by Claude Code failed, so some facts went unchecked.")
    const links = SearchResults.safeParse(details).data?.results.flatMap(({ content }) => content) ?? []
    this.observed.push(...links.map(({ url, title }): Observation => ({ kind: "url", source: url, text: title ?? "" })))
  }
}
