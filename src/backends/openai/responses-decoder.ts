import type OpenAI from "openai"
import { faultOfBody } from "../api/error-body.ts"
import { badResponse, cutShort, type Decoder } from "../api/protocol.ts"
import type { StopReason, StreamEvent } from "../api/provider.ts"
import { argumentsOf, toolCallOf } from "../api/tool-calls.ts"
import { usageEvent } from "./usage.ts"

type Item = OpenAI.Responses.ResponseOutputItem

const STOP_REASONS = new Map<string, StopReason>([
  ["max_output_tokens", "output-limit"],
  ["max_tokens", "output-limit"],
  ["content_filter", "refused"],
])

/** Converts the events of one Responses API response to the loop's events. */
export class ResponsesDecoder implements Decoder<OpenAI.Responses.ResponseStreamEvent> {
  private readonly items: Item[] = []
  private callsBegun = 0
  private hasBegun = false

  decode(event: OpenAI.Responses.ResponseStreamEvent): StreamEvent[] {
    if (this.hasBegun || !event.type?.startsWith("response.")) return this.eventsOf(event)
    this.hasBegun = true
    return [{ type: "start" }, ...this.eventsOf(event)]
  }

  close(): StreamEvent[] {
    return [cutShort(this.hasBegun, "Responses API")]
  }

  private eventsOf(event: OpenAI.Responses.ResponseStreamEvent): StreamEvent[] {
    switch (event.type) {
      case "response.output_text.delta":
        return [{ type: "text", delta: event.delta }]
      case "response.reasoning_text.delta":
      case "response.reasoning_summary_text.delta":
        return [{ type: "thinking", delta: event.delta }]
      case "response.function_call_arguments.delta":
        return [{ type: "arguments", delta: event.delta }]
      case "response.output_item.added":
        if (event.item.type === "function_call") this.callsBegun++
        return []
      case "response.output_item.done":
        return this.addItem(event.item)
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        return this.finish(event.response, event.type.replace("response.", ""))
      case "error":
        return [{ type: "fault", fault: faultOfBody(JSON.stringify(event)) }]
      default:
        return []
    }
  }

  private addItem(item: Item): StreamEvent[] {
    if (item.type !== "function_call") {
      this.items.push(item)
      return []
    }
    const call = toolCallOf(item.call_id, item.name, item.arguments ?? "")
    this.items.push({ ...item, arguments: argumentsOf(call) })
    return [{ type: "call", call }]
  }

  private finish(response: OpenAI.Responses.Response, eventStatus: string): StreamEvent[] {
    const { usage, output } = response
    // Some servers give an item only in the last event.
    const isNew = (item: Item): boolean =>
      item.type === "function_call" && !this.calls.some(({ call_id }) => call_id === item.call_id)
    const late = (output ?? []).filter(this.items.length > 0 ? isNew : () => true)
    return [
      ...late.flatMap((item) => this.addItem(item)),
      ...usageEvent(usage?.input_tokens, usage?.output_tokens, usage?.input_tokens_details),
      this.end(response, eventStatus === "completed" ? (response.status ?? eventStatus) : eventStatus),
    ]
  }

  private get calls(): OpenAI.Responses.ResponseFunctionToolCall[] {
    return this.items.filter((item) => item.type === "function_call")
  }

  private end({ error, incomplete_details }: OpenAI.Responses.Response, status: string): StreamEvent {
    if (error) return { type: "fault", fault: faultOfBody(JSON.stringify(error)) }
    const parts = this.items.flatMap((item) => (item.type === "message" ? (item.content ?? []) : []))
    const reason = incomplete_details?.reason ?? status
    const ended = parts.some(({ type }) => type === "refusal") ? "refused" : this.calls.length > 0 ? "tools" : "text"
    const stop = reason === "completed" ? ended : STOP_REASONS.get(reason)
    if (!stop) return badResponse(`the server broke the answer off (${reason})`)
    const lacksCall = this.callsBegun > this.calls.length || this.calls.some(({ status }) => status === "incomplete")
    if (stop === "tools" && lacksCall) return badResponse("a tool call was cut short")
    const text = parts.map((part) => (part.type === "output_text" ? part.text : "")).join("")
    return { type: "end", stop, text, vendorData: this.history() }
  }

  /** Returns the items to send back. The API refuses reasoning that leads to nothing, or that it would have to look up. */
  private history(): object[] {
    const last = this.items.findLastIndex(({ type }) => type !== "reasoning")
    const isWhole = (item: Item): boolean =>
      item.type !== "reasoning" || Boolean(item.encrypted_content || item.content?.length)
    const kept = this.items.slice(0, last + 1).filter(isWhole)
    // The API refuses an item's id without the reasoning that preceded it, so the ids are dropped with the reasoning.
    return kept.length === last + 1 ? kept : kept.map((item) => ({ ...item, id: undefined }))
  }
}
