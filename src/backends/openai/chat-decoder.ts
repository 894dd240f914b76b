import type OpenAI from "openai"
import { badResponse, cutShort, type Decoder } from "../api/protocol.ts"
import type { ModelToolCall, StopReason, StreamEvent } from "../api/provider.ts"
import { argumentsOf, toolCallOf } from "../api/tool-calls.ts"
import { parseJsonObject } from "../json.ts"
import { usageEvent } from "./usage.ts"

/** A piece of a tool call as servers really send it: any field may be missing. */
interface CallDelta {
  index?: number
  id?: string
  function?: { name?: string; arguments?: string | object }
  /** Holds Gemini's thought signature, without which it refuses the next request. */
  extra_content?: unknown
}

/** One of OpenRouter's blocks of reasoning, whose text comes in pieces and whose signature comes last. */
interface ReasoningDetail {
  type?: string
  index?: number
  text?: string
  summary?: string
}

interface Delta {
  content?: string | { text?: string }[] | null
  refusal?: string | null
  reasoning?: string | null
  reasoning_content?: string | null
  reasoning_details?: ReasoningDetail[] | null
  tool_calls?: CallDelta[] | null
}

interface PartialCall extends Pick<CallDelta, "index" | "id" | "extra_content"> {
  name: string
  json: string
}

/** The ways in which servers say that the model ended by itself. Many say `stop` after tool calls too. */
const ENDED = /^(stop|tool_calls|function_call|tool_use|end_turn|eos|eos_token)$/
const STOP_REASONS = new Map<string, StopReason>([
  ["length", "output-limit"],
  ["max_tokens", "output-limit"],
  ["model_length", "context-limit"],
  ["content_filter", "refused"],
  ["refusal", "refused"],
])

/** Converts the chunks of one Chat Completions response to the loop's events. */
export class ChatDecoder implements Decoder<OpenAI.ChatCompletionChunk> {
  private readonly partials: PartialCall[] = []
  private readonly calls: ModelToolCall[] = []
  /** The reasoning under the field that it came in, since each server wants it back under that same name. */
  private readonly reasoning: Pick<Delta, "reasoning" | "reasoning_content" | "reasoning_details"> = {}
  private text = ""
  private finishReason: string | undefined
  private hasBegun = false

  decode({ choices, usage }: OpenAI.ChatCompletionChunk): StreamEvent[] {
    const choice = choices?.[0]
    const events: StreamEvent[] = this.hasBegun ? [] : [{ type: "start" }]
    this.hasBegun = true
    events.push(...this.take(choice?.delta ?? {}))
    this.noteFinish(choice?.delta?.refusal ? "refusal" : choice?.finish_reason)
    if (!usage) return events
    // Gemini leaves its thinking out of `completion_tokens`, and DeepSeek has its own name for cached tokens.
    const output = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - usage.prompt_tokens)
    const details = usage.prompt_tokens_details ?? { cached_tokens: Object(usage).prompt_cache_hit_tokens }
    events.push(...usageEvent(usage.prompt_tokens, output, details))
    // A count in a chunk of its own is the last thing that a server sends.
    return this.finishReason && !choice ? [...events, ...this.close()] : events
  }

  close(): StreamEvent[] {
    const reason = this.finishReason
    if (!reason) return [cutShort(this.hasBegun, "Chat Completions")]
    const stop = ENDED.test(reason) ? (this.partials.length > 0 ? "tools" : "text") : STOP_REASONS.get(reason)
    if (!stop) return [badResponse(`the server broke the answer off (${reason})`)]
    const events = this.wholeCalls(true)
    const toolCalls = this.calls.map((call, at) => ({
      id: call.id,
      type: "function",
      function: { name: call.name, arguments: argumentsOf(call) },
      extra_content: this.partials[at]?.extra_content,
    }))
    const text = this.text.toWellFormed()
    const said = toolCalls.length > 0 ? { content: text, tool_calls: toolCalls } : { content: text || "(No answer.)" }
    return [...events, { type: "end", stop, text, vendorData: { role: "assistant", ...said, ...this.reasoning } }]
  }

  /** Some servers give a reason more than once. A later `stop` must not hide an earlier `length`. */
  private noteFinish(reason: string | null | undefined): void {
    if (reason && (!this.finishReason || ENDED.test(this.finishReason))) this.finishReason = reason.toLowerCase()
  }

  private take(delta: Delta): StreamEvent[] {
    const events: StreamEvent[] = []
    const field = delta.reasoning_content ? "reasoning_content" : "reasoning"
    const thinking = delta[field]
    if (thinking) {
      this.reasoning[field] = (this.reasoning[field] ?? "") + thinking
      events.push({ type: "thinking", delta: thinking })
    }
    for (const detail of delta.reasoning_details ?? []) this.extendReasoning(detail)
    const text = Array.isArray(delta.content) ? delta.content.map((part) => part.text ?? "").join("") : delta.content
    if (text) {
      this.text += text
      events.push({ type: "text", delta: text })
    }
    for (const piece of delta.tool_calls ?? []) events.push(...this.extendCall(piece))
    return events
  }

  private extendReasoning(piece: ReasoningDetail): void {
    this.reasoning.reasoning_details ??= []
    const last = this.reasoning.reasoning_details.at(-1)
    const field = piece.type === "reasoning.summary" ? "summary" : "text"
    if (last && last.type === piece.type && last.index === piece.index && piece.type !== "reasoning.encrypted") {
      const given = Object.fromEntries(Object.entries(piece).filter(([, value]) => value))
      Object.assign(last, given, { [field]: (last[field] ?? "") + (piece[field] ?? "") })
    } else this.reasoning.reasoning_details.push({ ...piece })
  }

  private extendCall(piece: CallDelta): StreamEvent[] {
    const { index, id, extra_content } = piece
    const { name, arguments: given = "" } = piece.function ?? {}
    const json = typeof given === "string" ? given : given ? JSON.stringify(given) : ""
    const open = this.partials.findLast((call) => call.index === index)
    // Some servers number every call 0, or none at all. A name then begins a call, unless it is merely repeated.
    const isOther = open && ((id && open.id && id !== open.id) || (open.name && name !== open.name))
    const isNext = open && name && (isOther || (json && parseJsonObject(open.json)))
    const call = open && !isNext ? open : { index, name: "", json: "" }
    if (call !== open) this.partials.push(call)
    Object.assign(call, {
      id: open === call ? open.id || id : id,
      name: call.name || name || "",
      json: call.json + json,
    })
    if (extra_content) Object.assign(call, { extra_content })
    return [{ type: "arguments", delta: json }, ...(call === open ? [] : this.wholeCalls(false))]
  }

  /** Passes on, in order, the calls that are whole, so that a finding shows while the next one is written. */
  private wholeCalls(isEnd: boolean): StreamEvent[] {
    const events: StreamEvent[] = []
    for (const { id, name, json } of this.partials.slice(this.calls.length, isEnd ? undefined : -1)) {
      if (!isEnd && !parseJsonObject(json)) break
      const isUsable = id && !this.calls.some((call) => call.id === id)
      const call = toolCallOf(isUsable ? id : `call_${crypto.randomUUID().slice(0, 8)}`, name, json)
      this.calls.push(call)
      events.push({ type: "call", call })
    }
    return events
  }
}
