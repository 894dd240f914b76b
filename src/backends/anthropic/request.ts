import type Anthropic from "@anthropic-ai/sdk"
import type { AgentCall } from "../../engine/agents/backend.ts"
import { TOOLS } from "../../engine/agents/tools/catalogue.ts"
import { jsonSchemaOf } from "../../engine/agents/tools/inputs.ts"
import type { Model } from "./models.ts"

export type Request = Anthropic.MessageCreateParamsStreaming
export type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam

/** A response, and what was sent in reply to it. */
export interface Exchange {
  said: Anthropic.ContentBlockParam[]
  replied: UserBlock[]
}

// Not strict: a strict tool may hold back all findings until the response ends, and every input is checked anyway.
const TOOL_LIST = Object.entries(TOOLS).map(([name, { description, input }]): Anthropic.Tool => {
  return { name, description, input_schema: { ...jsonSchemaOf(input), type: "object" } }
})

// The same for every role, because a change of either forfeits the cache.
const THINKING = {
  adaptive: { thinking: { type: "adaptive", display: "summarized" }, output_config: { effort: "medium" } },
  budget: { thinking: { type: "enabled", budget_tokens: 4000 } },
} as const satisfies Record<string, Partial<Request>>

export function textBlocks(...texts: string[]): Anthropic.TextBlockParam[] {
  return texts.filter((text) => text.trim()).map((text) => ({ type: "text", text: text.toWellFormed() }))
}

/**
 * Of the four breakpoints, two go to the shared blocks and two to the last user turns: the newest writes the cache,
 * and the one before finds the last entry even when a response with many calls has pushed it out of look-back range.
 */
export function requestFor(call: AgentCall, model: Model, history: readonly Exchange[]): Request {
  const marked = <T extends UserBlock>(blocks: T[], howMany: number): T[] =>
    blocks.map((block, at) =>
      model.caches && at >= blocks.length - howMany ? { ...block, cache_control: { type: "ephemeral" } } : block,
    )
  const rolling = (blocks: UserBlock[], turn: number): UserBlock[] => marked(blocks, turn >= history.length - 1 ? 1 : 0)
  const shared = marked(textBlocks(...call.shared), 2)
  const system = marked(textBlocks(call.system), shared.length < 2 ? 1 : 0)
  return {
    model: model.id,
    max_tokens: model.maxOutputTokens,
    stream: true,
    ...(model.thinking && THINKING[model.thinking]),
    tools: TOOL_LIST,
    ...(system.length > 0 && { system }),
    messages: [
      { role: "user", content: [...shared, ...rolling(textBlocks(call.instructions), 0)] },
      ...history.flatMap(({ said, replied }, at): Anthropic.MessageParam[] => [
        { role: "assistant", content: said },
        { role: "user", content: rolling(replied, at + 1) },
      ]),
    ],
  }
}
