import type { GenerateContentResponse, GenerateContentResponseUsageMetadata, Part } from "@google/genai"
import { badResponse, cutShort, type Decoder } from "../api/protocol.ts"
import type { StreamEvent } from "../api/provider.ts"

const REFUSED = /^(SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII|MODEL_ARMOR)$/

/** Converts the chunks of one Gemini response to the loop's events. A tool call always comes whole. */
export class GeminiDecoder implements Decoder<GenerateContentResponse> {
  private readonly parts: Part[] = []
  private finishReason: string | undefined
  private blockReason: string | undefined
  private hasBegun = false

  decode({ candidates, promptFeedback, usageMetadata }: GenerateContentResponse): StreamEvent[] {
    const start: StreamEvent[] = this.hasBegun ? [] : [{ type: "start" }]
    const { content, finishReason } = candidates?.[0] ?? {}
    this.hasBegun = true
    if (!this.finishReason || this.finishReason === "STOP") this.finishReason = finishReason ?? this.finishReason
    this.blockReason ??= promptFeedback?.blockReason
    return [...start, ...(content?.parts ?? []).flatMap((part) => this.addPart(part)), ...this.usage(usageMetadata)]
  }

  close(): StreamEvent[] {
    const { finishReason: reason = "", blockReason, parts } = this
    const text = parts.map((part) => (part.thought ? "" : (part.text ?? ""))).join("")
    const hasCalls = parts.some((part) => part.functionCall)
    const end = {
      type: "end",
      text,
      vendorData: text || hasCalls ? parts : [...parts, { text: "(No answer.)" }],
    } as const
    if (blockReason || REFUSED.test(reason))
      return [{ ...end, stop: "refused", refusalCategory: blockReason ?? reason }]
    if (reason === "MAX_TOKENS") return [{ ...end, stop: "output-limit" }]
    if (reason === "STOP") return [{ ...end, stop: hasCalls ? "tools" : "text" }]
    return [reason ? badResponse(`the server broke the answer off (${reason})`) : cutShort(this.hasBegun, "Gemini")]
  }

  private addPart(part: Part): StreamEvent[] {
    const { functionCall, text, thought, thoughtSignature } = part
    // A signature must go back on the very part that it came on. A summary of thoughts need not go back at all.
    if (functionCall || thoughtSignature || (text && !thought)) this.parts.push(part)
    if (!functionCall) return text ? [{ type: thought ? "thinking" : "text", delta: text }] : []
    const { id = `call_${this.parts.length}`, name = "", args = {} } = functionCall
    return [
      { type: "arguments", delta: JSON.stringify(args) },
      { type: "call", call: { id, name, input: args } },
    ]
  }

  /** The count of the prompt includes the cached tokens, and the count of the answer leaves out the thinking. */
  private usage(counts: GenerateContentResponseUsageMetadata | undefined): StreamEvent[] {
    if (!counts?.promptTokenCount) return []
    const cacheRead = counts.cachedContentTokenCount ?? 0
    const output = (counts.candidatesTokenCount ?? 0) + (counts.thoughtsTokenCount ?? 0)
    const tokens = { input: counts.promptTokenCount - cacheRead, cacheRead, output }
    return [{ type: "usage", tokens, isFinal: this.finishReason !== undefined }]
  }
}
