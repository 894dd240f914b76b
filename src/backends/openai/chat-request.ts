import type OpenAI from "openai"
import { claudeModel, effortFor } from "../anthropic/models.ts"
import type { Workaround } from "../api/protocol.ts"
import type { HistoryMessage, ModelRequest } from "../api/provider.ts"
import { joined, resultText } from "../api/tool-calls.ts"
import { reasons } from "../api/vendor-model.ts"

export type ChatBody = OpenAI.ChatCompletionCreateParamsStreaming
type Message = OpenAI.ChatCompletionMessageParam

/** What a server refuses is known only from its error, since every server takes a different subset. */
export const CHAT_WORKAROUNDS: Workaround<ChatBody>[] = [
  {
    refusal: /max_completion_tokens/,
    apply: ({ max_tokens, ...body }) => ({ max_completion_tokens: max_tokens, ...body }),
  },
  { refusal: /stream_options|include_usage/, apply: ({ stream_options: _, ...body }) => body },
  {
    refusal: /xhigh|'max'/,
    apply: (body) => (/xhigh|max/.test(body.reasoning_effort ?? "") ? { ...body, reasoning_effort: "high" } : body),
  },
  { refusal: /reasoning.?effort|not support thinking/i, apply: ({ reasoning_effort: _, ...body }) => body },
  { refusal: /reasoning(?!.?effort)/i, apply: (body) => ({ ...body, messages: body.messages.map(withoutReasoning) }) },
  { refusal: /cache_control/, apply: (body) => ({ ...body, messages: body.messages.map(withPlainContent) }) },
]

/** Converts the loop's request to a Chat Completions request. */
export function encodeChat({ model, system, shared, instructions, tools, history }: ModelRequest): ChatBody {
  const isOpenAis = reasons(model.id) && !/gemini|\//.test(model.id)
  const messages: Message[] = [
    ...(system.trim() ? [{ role: "system" as const, content: joined([system]) }] : []),
    { role: "user", content: joined([...shared, instructions]) },
    ...history.flatMap(messagesOf),
  ]
  return {
    model: model.id,
    stream: true,
    stream_options: { include_usage: true },
    // OpenAI's reasoning models refuse the older name, and many other servers ignore the newer.
    [isOpenAis ? "max_completion_tokens" : "max_tokens"]: model.maxOutputTokens,
    reasoning_effort: effortFor(model.id, model.effort),
    tools: tools.map(({ name, description, schema }) => ({
      type: "function",
      function: { name, description, parameters: schema },
    })),
    messages: claudeModel(model.id) ? withBreakpoints(messages, joined(shared), joined([instructions])) : messages,
  }
}

function messagesOf(message: HistoryMessage): Message[] {
  if (message.role === "assistant") return [message.vendorData as Message]
  const { results, notes } = message
  if (results.length === 0) return [{ role: "user", content: joined(notes) }]
  // The notes join the last result, since some chat templates allow no user turn after a tool's.
  return results.map((result, at) => {
    const content = joined([resultText(result), ...(at === results.length - 1 ? notes : [])])
    return { role: "tool", tool_call_id: result.callId, content }
  })
}

/** Marks the shared text and the last message for Claude, which caches only what is marked, behind a gateway too. */
function withBreakpoints(messages: Message[], shared: string, instructions: string): Message[] {
  const marked = (text: string) => ({ type: "text" as const, text, cache_control: { type: "ephemeral" } })
  const first = messages.findIndex(({ role }) => role === "user")
  return messages.map((message, at) => {
    if (at === first) return { role: "user", content: [shared, instructions].filter(Boolean).map(marked) }
    return at === messages.length - 1 ? { ...message, content: [marked(String(message.content))] } : message
  }) as Message[]
}

function withPlainContent(message: Message): Message {
  if (!Array.isArray(message.content)) return message
  return { ...message, content: joined(message.content.map((part) => ("text" in part ? part.text : ""))) }
}

function withoutReasoning(message: Message): Message {
  return Object.fromEntries(Object.entries(message).filter(([field]) => !field.startsWith("reasoning"))) as Message
}
