import type Anthropic from "@anthropic-ai/sdk"
import type { Failure } from "../../engine/agents/answer.ts"
import type { AgentCall, CallHooks } from "../../engine/agents/backend.ts"
import { priced } from "../../engine/agents/cost.ts"
import { Queue } from "../queue.ts"
import type { Timing } from "./backend.ts"
import { addressSetting, type Endpoint } from "./endpoint.ts"
import { faultOfError, faultOfResponse, type Passing, tooLong } from "./faults.ts"
import type { Model } from "./models.ts"
import type { Request } from "./request.ts"
import { ModelResponse } from "./response.ts"
import { pause, type Stagger } from "./stagger.ts"
import { watcher } from "./watch.ts"

export interface Context {
  call: AgentCall
  hooks: CallHooks
  model: Model
  endpoint: Endpoint
  timing: Timing
  stagger: Stagger
  /** Set once the server has shown that it cannot hold several requests at once. */
  crowding: { queue?: Queue }
  client: Anthropic
  /** Stands for the part of the prompt that calls share. */
  prefix: string
}

const RETRIES = 3
const CHARACTERS_PER_TOKEN = 3.5
const CANCELLED: Failure = { kind: "cancelled", message: "Cancelled." }
const SPENT: Failure = { kind: "spend-limit", message: "The spend limit is reached. Resume with a higher --max-cost." }

function whyStopped({ signal, budget }: CallHooks): Failure | undefined {
  if (signal.aborted) return CANCELLED
  return budget() <= 0 ? SPENT : undefined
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

/** Some servers cut a long prompt short without a word, and a review of half a plan must not pass. */
function overflow({ model }: Context, request: Request): Failure | undefined {
  if (model.isKnown || !model.contextTokens) return undefined
  const tokens = Math.round(JSON.stringify(request).length / CHARACTERS_PER_TOKEN)
  if (tokens <= model.contextTokens) return undefined
  return tooLong(model, `(about ${tokens} tokens, and context_tokens is ${model.contextTokens})`)
}

/** One whole response. Passing faults are retried, and nothing of a failed try is kept but its cost. */
export async function send(context: Context, request: Request): Promise<ModelResponse | Failure> {
  const { hooks, timing, crowding } = context
  const refusal = overflow(context, request)
  if (refusal) return refusal
  const once = (): ReturnType<typeof attempt> => attempt(context, request)
  for (let retries = 0; ; retries++) {
    const { queue } = crowding
    const outcome = (await (queue ? queue.inTurn(hooks.signal, once) : once())) ?? CANCELLED
    if (!("cause" in outcome)) return outcome
    if (outcome.ifAlone && queue) return outcome.ifAlone
    if (outcome.ifAlone) crowding.queue ??= new Queue(1)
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
