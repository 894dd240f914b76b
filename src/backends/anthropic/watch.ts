import type Anthropic from "@anthropic-ai/sdk"
import { priced } from "../../engine/agents/cost.ts"
import { parseCall } from "../../engine/tools/catalogue.ts"
import type { ModelResponse } from "./response.ts"
import type { Context } from "./send.ts"

const TOKENS_PER_UPDATE = 20

/** Takes in a stream's events, and shows what a pane would want to see of them. */
export function watcher(
  { call, hooks, model }: Context,
  response: ModelResponse,
): (e: Anthropic.RawMessageStreamEvent) => void {
  let nextUpdate = 0
  return (event) => {
    const known = response.calls.length
    const searched = response.queries.length
    response.add(event)
    for (const query of response.queries.slice(searched)) hooks.onActivity({ kind: "tool", line: `web "${query}"` })
    const delta = event.type === "content_block_delta" ? event.delta : undefined
    if (delta?.type === "text_delta" && delta.text) hooks.onActivity({ kind: "text", delta: delta.text })
    if (delta?.type === "thinking_delta" && delta.thinking)
      hooks.onActivity({ kind: "thinking", delta: delta.thinking })
    for (const made of response.calls.slice(known).map((raw) => parseCall(raw, call.produces))) {
      if ("invalid" in made) continue
      const { name, input } = made
      if (name === "report_finding") {
        hooks.onActivity({ kind: "found", line: `found ${input.severity.toUpperCase()} ${input.title}` })
      }
      if (name === "propose_edit")
        hooks.onActivity({ kind: "tool", line: `edit ${input.path} ${input.finding}`.trim() })
    }
    const { tokens } = response
    if (tokens.output < nextUpdate) return
    nextUpdate = tokens.output + TOKENS_PER_UPDATE
    hooks.onActivity({ kind: "usage", usage: priced(tokens, model.price, response.searches) })
  }
}
