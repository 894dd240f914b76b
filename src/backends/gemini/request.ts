import { type Content, type GenerateContentParameters, type Part, ThinkingLevel } from "@google/genai"
import type { Effort } from "../../engine/schema/settings.ts"
import type { Workaround } from "../api/protocol.ts"
import type { HistoryMessage, ModelRequest } from "../api/provider.ts"
import { joined } from "../api/tool-calls.ts"
import { reasons } from "../api/vendor-model.ts"

const LEVELS: Record<Effort, ThinkingLevel> = {
  low: ThinkingLevel.LOW,
  medium: ThinkingLevel.MEDIUM,
  high: ThinkingLevel.HIGH,
  xhigh: ThinkingLevel.HIGH,
  max: ThinkingLevel.HIGH,
}

export const GEMINI_WORKAROUNDS: Workaround<GenerateContentParameters>[] = [
  {
    // Models differ in their levels, and those before Gemini 3 have none.
    refusal: /thinking.?level/i,
    apply: (body) => ({ ...body, config: { ...body.config, thinkingConfig: { includeThoughts: true } } }),
  },
]

/** Converts the loop's request to a Gemini request. Gemini caches a shared prefix without being asked. */
export function encodeGemini(request: ModelRequest): GenerateContentParameters {
  const { model, system, shared, instructions, tools, history } = request
  const thinks = reasons(model.id) || model.effort
  return {
    model: model.id,
    contents: [
      { role: "user", parts: textParts([...shared, instructions]) },
      ...history.map((message, at) => contentOf(message, history[at - 1])),
    ],
    config: {
      systemInstruction: joined([system]) || undefined,
      maxOutputTokens: model.maxOutputTokens,
      ...(thinks && { thinkingConfig: { includeThoughts: true, thinkingLevel: model.effort && LEVELS[model.effort] } }),
      // The older `parameters` takes only a subset of OpenAPI, without `additionalProperties` or the type null.
      tools: [
        { functionDeclarations: tools.map(({ schema, ...tool }) => ({ ...tool, parametersJsonSchema: schema })) },
      ],
    },
  }
}

function textParts(texts: readonly string[]): Part[] {
  return texts.filter((text) => text.trim()).map((text) => ({ text: text.toWellFormed() }))
}

/** Returns a response's parts as the decoder kept them, each with its thought signature. */
function modelParts(message: HistoryMessage | undefined): Part[] {
  return message?.role === "assistant" ? (message.vendorData as Part[]) : []
}

function contentOf(message: HistoryMessage, previous: HistoryMessage | undefined): Content {
  if (message.role === "assistant") return { role: "model", parts: modelParts(message) }
  const { results, notes } = message
  const calls = modelParts(previous).flatMap(({ functionCall }) => functionCall ?? [])
  // The turn must hold exactly one part for each call, so the notes join the last result.
  const parts = results.map(({ text, isError }, at): Part => {
    const said = joined([text, ...(at === results.length - 1 ? notes : [])])
    const response = isError ? { error: said } : { output: said }
    return { functionResponse: { id: calls[at]?.id, name: calls[at]?.name, response } }
  })
  return { role: "user", parts: parts.length > 0 ? parts : textParts(notes) }
}
