import type Anthropic from "@anthropic-ai/sdk"
import type { Tokens } from "../../engine/agents/cost.ts"
import type { RawCall } from "../../engine/tools/catalogue.ts"

const CHARACTERS_PER_TOKEN = 4
const PIECES_BETWEEN_COPIES = 1000

function parsedObject(json: string): unknown {
  try {
    const value = JSON.parse(json)
    return value?.constructor === Object ? value : undefined
  } catch {
    return undefined
  }
}

/**
 * A response as it streams in. The SDK's own accumulator will not do: it throws on a broken tool input, which
 * deserves a repair turn, and it passes off a truncated one as whole.
 */
export class ModelResponse {
  readonly calls: (RawCall & { id: string })[] = []
  /** What the server was asked to search the web for. */
  readonly queries: string[] = []
  readonly searchResults: Anthropic.WebSearchToolResultBlock[] = []
  stopReason: Anthropic.StopReason | null = null
  refusalCategory: string | null = null
  hasBegun = false
  hasEnded = false
  private readonly blocks = new Map<number, { block: Anthropic.ContentBlock; json: string; isOpen: boolean }>()
  private counted: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 }
  private characters = 0
  private pieces = 0
  private billedSearches = 0

  add(event: Anthropic.RawMessageStreamEvent): void {
    if (event.type === "message_start") {
      this.hasBegun = true
      this.count(event.message.usage)
    } else if (event.type === "content_block_start") {
      this.blocks.set(event.index, { block: { ...event.content_block }, json: "", isOpen: true })
      if (event.content_block.type === "web_search_tool_result") this.searchResults.push(event.content_block)
    } else if (event.type === "content_block_delta") {
      this.extend(event.index, event.delta)
    } else if (event.type === "content_block_stop") {
      this.close(event.index)
    } else if (event.type === "message_delta") {
      this.stopReason = event.delta.stop_reason ?? this.stopReason
      this.refusalCategory = event.delta.stop_details?.category ?? null
      this.count(event.usage)
    } else if (event.type === "message_stop") {
      for (const index of this.blocks.keys()) this.close(index)
      this.hasEnded = true
    }
  }

  /** Output is counted only at the end, so it is estimated until then, and for a response that broke off. */
  get tokens(): Tokens {
    const estimate = this.stopReason ? 0 : Math.ceil(this.characters / CHARACTERS_PER_TOKEN)
    return { ...this.counted, output: Math.max(this.counted.output, estimate) }
  }

  /** A response that broke off has no count, but its searches were made. */
  get searches(): number {
    return this.billedSearches || this.searchResults.filter(({ content }) => Array.isArray(content)).length
  }

  get hasServerBlocks(): boolean {
    return this.queries.length > 0 || this.searchResults.length > 0
  }

  /** The server makes such a search when the turn goes on. */
  get hasSearchPending(): boolean {
    const answered = new Set(this.searchResults.map((result) => result.tool_use_id))
    return this.all.some((block) => block.type === "server_tool_use" && !answered.has(block.id))
  }

  /** As it goes back to the API, which refuses blank text and a turn that says nothing. */
  get content(): Anthropic.ContentBlockParam[] {
    const all = this.all as Anthropic.ContentBlockParam[]
    const kept = all.filter((block) => block.type !== "text" || block.text.trim())
    const speaks = this.hasServerBlocks || kept.some((block) => block.type === "text" || block.type === "tool_use")
    return speaks ? kept : [...kept, { type: "text", text: "(No answer.)" }]
  }

  private get all(): Anthropic.ContentBlock[] {
    return [...this.blocks.values()].map(({ block }) => block)
  }

  private count(usage: Partial<Anthropic.MessageDeltaUsage> | undefined): void {
    this.billedSearches = usage?.server_tool_use?.web_search_requests ?? this.billedSearches
    this.counted = {
      input: usage?.input_tokens ?? this.counted.input,
      cacheRead: usage?.cache_read_input_tokens ?? this.counted.cacheRead,
      cacheWrite: usage?.cache_creation_input_tokens ?? this.counted.cacheWrite,
      output: usage?.output_tokens ?? this.counted.output,
    }
  }

  private extend(index: number, delta: Anthropic.RawContentBlockDelta): void {
    const entry = this.blocks.get(index)
    if (!entry) return
    const { block } = entry
    if (delta.type === "text_delta" && block.type === "text") block.text = this.grown(block.text, delta.text)
    if (delta.type === "thinking_delta" && block.type === "thinking")
      block.thinking = this.grown(block.thinking, delta.thinking)
    if (delta.type === "signature_delta" && block.type === "thinking") block.signature = delta.signature
    if (delta.type === "citations_delta" && block.type === "text")
      block.citations = [...(block.citations ?? []), delta.citation]
    if (delta.type === "input_json_delta") entry.json = this.grown(entry.json, delta.partial_json)
  }

  /** A string built by appending keeps a node for each piece, many times its own size, until it is copied. */
  private grown(text: string, piece: string): string {
    this.characters += piece.length
    this.pieces += 1
    return this.pieces % PIECES_BETWEEN_COPIES === 0 ? structuredClone(text + piece) : text + piece
  }

  private close(index: number): void {
    const entry = this.blocks.get(index)
    if (!entry?.isOpen || (entry.block.type !== "tool_use" && entry.block.type !== "server_tool_use")) return
    entry.isOpen = false
    const input = entry.json ? parsedObject(entry.json) : (entry.block.input ?? {})
    entry.block.input = input ?? {}
    if (entry.block.type === "server_tool_use") this.queries.push(String(Object(input).query ?? ""))
    else this.calls.push({ id: entry.block.id, name: entry.block.name, input })
  }
}
