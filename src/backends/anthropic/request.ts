import type Anthropic from "@anthropic-ai/sdk"
import type { AgentCall, Probes } from "../../engine/schema/backend.ts"
import { toolsFor } from "../../engine/tools/catalogue.ts"
import { jsonSchemaOf } from "../../engine/tools/inputs.ts"
import type { Model } from "./models.ts"

export type Request = Anthropic.MessageCreateParamsStreaming
export type UserBlock = Anthropic.TextBlockParam | Anthropic.ToolResultBlockParam

/** A response, and what was sent in reply to it: nothing, if the server only paused. */
export interface Exchange {
  said: Anthropic.ContentBlockParam[]
  replied: UserBlock[]
}

// Not strict: a strict tool may hold back all findings until the response ends, and every input is checked anyway.
function toolList(probes?: Probes): Anthropic.Tool[] {
  return Object.entries(toolsFor(probes)).map(([name, { description, input }]) => {
    return { name, description, input_schema: { ...jsonSchemaOf(input), type: "object" } }
  })
}

const TOOL_LIST = toolList()

// The basic version: later ones run code on the server to filter results, and fewer models and servers have them.
const WEB_SEARCH = { type: "web_search_20250305", name: "web_search", max_uses: 5 } as const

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
export function requestFor(call: AgentCall, model: Model, history: readonly Exchange[], web = false): Request {
  const marked = <T extends UserBlock>(blocks: T[], howMany: number): T[] =>
    blocks.map((block, at) =>
      model.caches && at >= blocks.length - howMany ? { ...block, cache_control: { type: "ephemeral" } } : block,
    )
  const userTurns = [0, ...history.flatMap(({ replied }, at) => (replied.length > 0 ? [at + 1] : []))].slice(-2)
  const rolling = (blocks: UserBlock[], turn: number): UserBlock[] => marked(blocks, userTurns.includes(turn) ? 1 : 0)
  const shared = marked(textBlocks(...call.shared), 2)
  const system = marked(textBlocks(call.system), shared.length < 2 ? 1 : 0)
  return {
    model: model.id,
    max_tokens: model.maxOutputTokens,
    stream: true,
    ...(model.thinking && THINKING[model.thinking]),
    ...(model.effort && { output_config: { effort: model.effort } }),
    tools: [...(call.probes ? toolList(call.probes) : TOOL_LIST), ...(web ? [WEB_SEARCH] : [])],
    ...(system.length > 0 && { system }),
    messages: [
      { role: "user", content: [...shared, ...rolling(textBlocks(call.instructions), 0)] },
      ...history.flatMap(({ said, replied }, at): Anthropic.MessageParam[] => [
        { role: "assistant", content: said },
        ...(replied.length > 0 ? [{ role: "user", content: rolling(replied, at + 1) } as const] : []),
      ]),
    ],
  }
}
