import type Anthropic from "@anthropic-ai/sdk"
import type { Failure } from "../../engine/agents/answer.ts"
import type { AgentCall, CallHooks } from "../../engine/agents/backend.ts"
import { priced } from "../../engine/agents/cost.ts"
import { parseCall } from "../../engine/agents/tools/catalogue.ts"
import type { Timing } from "./backend.ts"
import { addressSetting, type Endpoint } from "./endpoint.ts"
import { faultOfError, faultOfResponse, type Passing } from "./faults.ts"
import type { Model } from "./models.ts"
import type { Request } from "./request.ts"
import { ModelResponse } from "./response.ts"
import { pause, type Stagger } from "./stagger.ts"

export interface Context {
  call: AgentCall
  hooks: CallHooks
  model: Model
  endpoint: Endpoint
  timing: Timing
  stagger: Stagger
  client: Anthropic
  /** Stands for the part of the prompt that calls share. */
  prefix: string
}

const RETRIES = 3
const TOKENS_PER_UPDATE = 20
const CANCELLED: Failure = { kind: "cancelled", message: "Cancelled." }
const SPENT: Failure = { kind: "spend-limit", message: "The spend limit is reached. Resume with a higher --max-cost." }

function whyStopped({ signal, budget }: CallHooks): Failure | undefined {
  if (signal.aborted) return CANCELLED
  return budget() <= 0 ? SPENT : undefined
}

/** Takes in a stream's events, and shows what a pane would want to see of them. */
function watcher(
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

async function attempt(context: Context, request: Request): Promise<ModelResponse | Failure | Passing> {
  const { hooks, model, client } = context
  const turn = await context.stagger.enter(context.prefix, hooks.signal, model.caches && request.messages.length === 1)
  const response = new ModelResponse()
  try {
    const stopped = whyStopped(hooks)
    if (stopped) return stopped
    const watch = watcher(context, response)
    for await (const event of await client.messages.create(request, { signal: hooks.signal })) {
      if (event.type === "message_start") turn.streaming()
      watch(event)
      // The answer is whole: a connection that lingers or breaks now must not cost it.
      if (response.hasEnded) break
    }
    return hooks.signal.aborted ? CANCELLED : (faultOfResponse(response, model) ?? response)
  } catch (error) {
    return hooks.signal.aborted ? CANCELLED : faultOfError(error, model, context.endpoint)
  } finally {
    turn.ended()
    if (response.hasBegun) hooks.onUsage(priced(response.tokens, model.price, response.searches))
  }
}

/** One whole response. Passing faults are retried, and nothing of a failed try is kept but its cost. */
export async function send(context: Context, request: Request): Promise<ModelResponse | Failure> {
  const { hooks, timing } = context
  for (let retries = 0; ; retries++) {
    const outcome = await attempt(context, request)
    if (!("cause" in outcome)) return outcome
    if (retries === RETRIES) {
      const advice = `Check the connection and ${addressSetting(context.endpoint)}, or wait a little, then resume.`
      return { kind: "unavailable", message: `Gave up after ${RETRIES + 1} tries: ${outcome.cause}. ${advice}` }
    }
    const stopped = whyStopped(hooks)
    if (stopped) return stopped
    // Jitter keeps reviewers that failed together from coming back together.
    const backOff = timing.backOff * 3 ** retries * (1 - Math.random() / 4)
    const wait = Math.min(outcome.retryAfterMs ?? backOff, timing.longestRetryAfter)
    const when = wait >= 2000 ? ` in ${Math.round(wait / 1000)} s` : ""
    hooks.onActivity({ kind: "notice", line: `${outcome.cause}, trying again${when}` })
    await pause(wait, hooks.signal)
  }
}
