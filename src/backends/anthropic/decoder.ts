import type Anthropic from "@anthropic-ai/sdk"
import { badResponse, cutShort, type Decoder } from "../api/protocol.ts"
import type { StopReason, StreamEvent } from "../api/provider.ts"
import { parseJsonObject } from "../json.ts"

const PROTOCOL = "Messages API"
const PIECES_BETWEEN_COPIES = 1000

/** Maps the API's stop reasons to the loop's. Any other means that the model ended its turn with text. */
const STOP_REASONS: Partial<Record<Anthropic.StopReason, StopReason>> = {
  tool_use: "tools",
  pause_turn: "paused",
  max_tokens: "output-limit",
  model_context_window_exceeded: "context-limit",
  refusal: "refused",
}

function usageEvent(usage: Partial<Anthropic.MessageDeltaUsage> | undefined, isFinal: boolean): StreamEvent {
  const tokens = {
    input: usage?.input_tokens ?? undefined,
    cacheRead: usage?.cache_read_input_tokens ?? undefined,
    cacheWrite: usage?.cache_creation_input_tokens ?? undefined,
    output: usage?.output_tokens ?? undefined,
  }
  return { type: "usage", tokens, searches: usage?.server_tool_use?.web_search_requests ?? undefined, isFinal }
}

function searchEvent({ content }: Anthropic.WebSearchToolResultBlock): StreamEvent {
  if (Array.isArray(content)) return { type: "search-result", pages: content }
  return { type: "search-error", code: content?.error_code ?? "unknown error" }
}

/**
 * Converts the events of one Messages API response to the loop's events. The SDK's own accumulator will not do: it
 * throws on a broken tool input, which deserves a repair turn, and it passes off a truncated one as whole.
 */
export class StreamDecoder implements Decoder<Anthropic.RawMessageStreamEvent> {
  private readonly blocks = new Map<number, { block: Anthropic.ContentBlock; json: string; isOpen: boolean }>()
  private stopReason: Anthropic.StopReason | null = null
  private refusalCategory: string | undefined
  private hasBegun = false
  private pieces = 0

  decode(event: Anthropic.RawMessageStreamEvent): StreamEvent[] {
    switch (event.type) {
      case "message_start":
        this.hasBegun = true
        return [{ type: "start" }, usageEvent(event.message.usage, false)]
      case "content_block_start":
        this.blocks.set(event.index, { block: { ...event.content_block }, json: "", isOpen: true })
        return event.content_block.type === "web_search_tool_result" ? [searchEvent(event.content_block)] : []
      case "content_block_delta":
        return this.extendBlock(event.index, event.delta)
      case "content_block_stop":
        return this.closeBlock(event.index)
      case "message_delta":
        this.stopReason = event.delta.stop_reason ?? this.stopReason
        this.refusalCategory = event.delta.stop_details?.category ?? undefined
        return [usageEvent(event.usage, this.stopReason !== null)]
      case "message_stop":
        return [...[...this.blocks.keys()].flatMap((index) => this.closeBlock(index)), this.end()]
      default:
        return []
    }
  }

  close(): StreamEvent[] {
    return [cutShort(this.hasBegun, PROTOCOL)]
  }

  private end(): StreamEvent {
    const { stopReason, refusalCategory } = this
    const blocks = [...this.blocks.values()].map(({ block }) => block)
    const hasSearch = blocks.some(({ type }) => type === "server_tool_use" || type === "web_search_tool_result")
    if (!stopReason) return cutShort(this.hasBegun, PROTOCOL)
    if (stopReason === "schema_enforcement_failed") return badResponse("the answer did not fit its schema")
    if (stopReason === "pause_turn" && !hasSearch) return badResponse("the server paused the turn")
    // The blocks go back to the API in the next request, and it refuses blank text and a turn that says nothing.
    const kept = blocks.filter((block) => block.type !== "text" || block.text.trim())
    const hasCalls = kept.some(({ type }) => type === "tool_use")
    const saysSomething = hasSearch || hasCalls || kept.some(({ type }) => type === "text")
    return {
      type: "end",
      // Some gateways end whole tool calls with `end_turn`.
      stop: stopReason === "end_turn" && hasCalls ? "tools" : (STOP_REASONS[stopReason] ?? "text"),
      refusalCategory,
      text: kept.map((block) => (block.type === "text" ? block.text : "")).join(""),
      vendorData: saysSomething ? kept : [...kept, { type: "text", text: "(No answer.)" }],
    }
  }

  private extendBlock(index: number, delta: Anthropic.RawContentBlockDelta): StreamEvent[] {
    const entry = this.blocks.get(index)
    if (!entry) return []
    const { block } = entry
    if (delta.type === "text_delta" && block.type === "text") {
      block.text = this.append(block.text, delta.text)
      return [{ type: "text", delta: delta.text }]
    }
    if (delta.type === "thinking_delta" && block.type === "thinking") {
      block.thinking = this.append(block.thinking, delta.thinking)
      return [{ type: "thinking", delta: delta.thinking }]
    }
    if (delta.type === "input_json_delta") {
      entry.json = this.append(entry.json, delta.partial_json)
      return [{ type: "arguments", delta: delta.partial_json }]
    }
    if (delta.type === "signature_delta" && block.type === "thinking") block.signature = delta.signature
    if (delta.type === "citations_delta" && block.type === "text") {
      block.citations = [...(block.citations ?? []), delta.citation]
    }
    return []
  }

  /**
   * Appends to a string, and flattens it now and then to save memory: until then, the runtime keeps a node for each
   * piece.
   */
  private append(text: string, piece: string): string {
    this.pieces += 1
    return this.pieces % PIECES_BETWEEN_COPIES === 0 ? structuredClone(text + piece) : text + piece
  }

  private closeBlock(index: number): StreamEvent[] {
    const entry = this.blocks.get(index)
    if (!entry?.isOpen || (entry.block.type !== "tool_use" && entry.block.type !== "server_tool_use")) return []
    entry.isOpen = false
    const input = entry.json ? parseJsonObject(entry.json) : (entry.block.input ?? {})
    entry.block.input = input ?? {}
    if (entry.block.type === "server_tool_use") return [{ type: "search", query: String(Object(input).query ?? "") }]
    return [{ type: "call", call: { id: entry.block.id, name: entry.block.name, input } }]
  }
}
