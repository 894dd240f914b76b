import type OpenAI from "openai"
import type { Workaround } from "../api/protocol.ts"
import type { HistoryMessage, ModelRequest } from "../api/provider.ts"
import { joined, resultText } from "../api/tool-calls.ts"
import { reasons } from "../api/vendor-model.ts"

export type ResponsesBody = OpenAI.Responses.ResponseCreateParamsStreaming
type Item = OpenAI.Responses.ResponseInputItem

export const RESPONSES_WORKAROUNDS: Workaround<ResponsesBody>[] = [
  // Only a verified organisation gets summaries of the reasoning.
  {
    refusal: /reasoning.summar/i,
    apply: (body) => (body.reasoning ? { ...body, reasoning: { effort: body.reasoning.effort } } : body),
  },
  {
    refusal: /xhigh|'max'/,
    apply: (body) =>
      /xhigh|max/.test(body.reasoning?.effort ?? "")
        ? { ...body, reasoning: { ...body.reasoning, effort: "high" } }
        : body,
  },
  { refusal: /reasoning.effort/i, apply: ({ reasoning: _, ...body }) => body },
  { refusal: /encrypted.content|\binclude\b/i, apply: ({ include: _, ...body }) => body },
  { refusal: /prompt_cache_key/, apply: ({ prompt_cache_key: _, ...body }) => body },
]

/**
 * Converts the loop's request to a Responses API request. The server is asked to store nothing, so the reasoning comes
 * back encrypted and is sent again with the history.
 */
export function encodeResponses({ model, system, shared, instructions, tools, history }: ModelRequest): ResponsesBody {
  const thinks = reasons(model.id)
  const texts = [...shared, instructions].map((text) => joined([text])).filter(Boolean)
  return {
    model: model.id,
    stream: true,
    store: false,
    include: ["reasoning.encrypted_content"],
    max_output_tokens: model.maxOutputTokens,
    reasoning: thinks
      ? { effort: model.effort ?? "medium", summary: "auto" }
      : model.effort && { effort: model.effort },
    // Requests with the same key reach the same cache.
    prompt_cache_key: Bun.hash([system, ...shared].join("\0")).toString(36),
    instructions: joined([system]) || undefined,
    // Tools are strict by default here, which allows no optional field.
    tools: tools.map(({ name, description, schema }) => {
      return { type: "function", name, description, parameters: schema, strict: false }
    }),
    input: [
      { type: "message", role: "user", content: texts.map((text) => ({ type: "input_text", text })) },
      ...history.flatMap(itemsOf),
    ],
  }
}

function itemsOf(message: HistoryMessage): Item[] {
  if (message.role === "assistant") return message.vendorData as Item[]
  const outputs = message.results.map((result): Item => {
    return { type: "function_call_output", call_id: result.callId, output: resultText(result) }
  })
  const text = joined(message.notes)
  return text ? [...outputs, { type: "message", role: "user", content: [{ type: "input_text", text }] }] : outputs
}
