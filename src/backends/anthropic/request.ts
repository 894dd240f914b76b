import type Anthropic from "@anthropic-ai/sdk"
import type { Workaround } from "../api/protocol.ts"
import type { HistoryMessage, ModelRequest, UserMessage } from "../api/provider.ts"
import { effortFor, thinkingOf } from "./models.ts"

type RequestBody = Anthropic.MessageCreateParamsStreaming
type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam

// The basic version of the web search tool. Later ones run code on the server, and fewer models and servers have them.
const WEB_SEARCH = { type: "web_search_20250305", name: "web_search", max_uses: 5 } as const

const THINKING_BUDGET = 4000
// Every role gets the same thinking and effort, because a change of either invalidates the cache.
const THINKING = {
  adaptive: { thinking: { type: "adaptive", display: "summarized" }, output_config: { effort: "medium" } },
  budget: { thinking: { type: "enabled", budget_tokens: THINKING_BUDGET } },
} as const satisfies Record<string, Partial<RequestBody>>

export const WORKAROUNDS: Workaround<RequestBody>[] = [
  {
    refusal: /eager_input_streaming/,
    apply: (body) => ({ ...body, tools: body.tools?.map((tool) => ({ ...tool, eager_input_streaming: undefined })) }),
  },
  {
    refusal: /xhigh/,
    apply: (body) => (body.output_config?.effort === "xhigh" ? { ...body, output_config: { effort: "high" } } : body),
  },
]

/**
 * Converts the loop's request to a Messages API request. Of the four cache breakpoints, two go to the shared blocks
 * and two to the last user turns: the newest writes the cache, and the one before finds the last entry even when a
 * response with many calls has pushed it out of the server's look-back range.
 */
export function encodeRequest(request: ModelRequest): RequestBody {
  const { model, history } = request
  const withBreakpoints = <Block extends UserBlock>(blocks: Block[], howMany: number): Block[] =>
    blocks.map((block, at) =>
      model.caches && at >= blocks.length - howMany ? { ...block, cache_control: { type: "ephemeral" } } : block,
    )
  // The instructions are the user turn at -1, before the history.
  const lastUserTurns = [-1, ...history.flatMap(({ role }, at) => (role === "user" ? [at] : []))].slice(-2)
  const userTurn = (blocks: UserBlock[], at: number): UserBlock[] =>
    withBreakpoints(blocks, lastUserTurns.includes(at) ? 1 : 0)
  const shared = withBreakpoints(textBlocks(request.shared), 2)
  const system = withBreakpoints(textBlocks([request.system]), shared.length < 2 ? 1 : 0)
  const style = thinkingOf(model.id)
  const thinking = style === "budget" && model.maxOutputTokens <= THINKING_BUDGET ? undefined : style
  const effort = effortFor(model.id, model.effort)
  // The tools are not strict: a strict tool may hold back all findings until the response ends, and the loop checks
  // every input anyway.
  const tools = request.tools.map(({ name, description, schema }): Anthropic.Tool => {
    // The API otherwise holds back each argument until it is whole, and a long edit could outlast the idle limit.
    const isEager = model.isKnown && name === "propose_edit"
    return {
      name,
      description,
      input_schema: { ...schema, type: "object" },
      ...(isEager && { eager_input_streaming: true }),
    }
  })
  return {
    model: model.id,
    max_tokens: model.maxOutputTokens,
    stream: true,
    ...(thinking && THINKING[thinking]),
    ...(effort && { output_config: { effort } }),
    tools: [...tools, ...(request.webSearch ? [WEB_SEARCH] : [])],
    ...(system.length > 0 && { system }),
    messages: [
      { role: "user", content: [...shared, ...userTurn(textBlocks([request.instructions]), -1)] },
      ...history.map((message, at): Anthropic.MessageParam => {
        if (message.role === "assistant") return { role: "assistant", content: assistantBlocks(message) }
        return { role: "user", content: userTurn(userBlocks(message, assistantBlocks(history[at - 1])), at) }
      }),
    ],
  }
}

function textBlocks(texts: string[]): Anthropic.TextBlockParam[] {
  return texts.filter((text) => text.trim()).map((text) => ({ type: "text", text: text.toWellFormed() }))
}

/** Returns a response's blocks as the decoder kept them, with their thinking signatures and search results. */
function assistantBlocks(message: HistoryMessage | undefined): Anthropic.ContentBlockParam[] {
  return message?.role === "assistant" ? (message.vendorData as Anthropic.ContentBlockParam[]) : []
}

/** While a search is pending the API takes only tool results, so the notes are then added to the last result. */
function userBlocks({ results, notes }: UserMessage, previous: Anthropic.ContentBlockParam[]): UserBlock[] {
  const inlinesNotes = results.length > 0 && hasPendingSearch(previous)
  const blocks = results.map(({ callId, text, isError }, at): UserBlock => {
    const content = [text, ...(inlinesNotes && at === results.length - 1 ? notes : [])].join("\n\n")
    return { type: "tool_result", tool_use_id: callId, content: content.toWellFormed(), is_error: isError }
  })
  return inlinesNotes ? blocks : [...blocks, ...textBlocks(notes)]
}

/** Whether the model asked for a web search that the server will make only when the turn goes on. */
function hasPendingSearch(blocks: Anthropic.ContentBlockParam[]): boolean {
  const answered = blocks.flatMap((block) => (block.type === "web_search_tool_result" ? [block.tool_use_id] : []))
  return blocks.some((block) => block.type === "server_tool_use" && !answered.includes(block.id))
}
