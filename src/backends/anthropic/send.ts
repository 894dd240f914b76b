import type Anthropic from "@anthropic-ai/sdk"
import { priced } from "../../engine/agents/cost.ts"
import type { Failure } from "../../engine/schema/answer.ts"
import type { AgentCall, CallHooks } from "../../engine/schema/backend.ts"
import { CANCELLED, whyStopped } from "../failures.ts"
import { Queue } from "../queue.ts"
import { retried } from "../retry.ts"
import type { Timing } from "./backend.ts"
import { addressSetting, type Endpoint } from "./endpoint.ts"
import type { Crowded } from "./faults.ts"
import { faultOfError, faultOfResponse, tooLong } from "./faults.ts"
import type { Model } from "./models.ts"
import type { Request } from "./request.ts"
import { ModelResponse } from "./response.ts"
import type { Stagger } from "./stagger.ts"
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

const CHARACTERS_PER_TOKEN = 3.5

async function attempt(context: Context, request: Request): Promise<ModelResponse | Failure | Crowded> {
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

/** One whole response. */
export async function send(context: Context, request: Request): Promise<ModelResponse | Failure> {
  const { crowding } = context
  const refusal = overflow(context, request)
  if (refusal) return refusal
  const once = (): ReturnType<typeof attempt> => attempt(context, request)
  const check = `the connection and ${addressSetting(context.endpoint)}`
  return retried<ModelResponse>({ ...context, check }, async () => {
    const { queue } = crowding
    const outcome = (await (queue ? queue.inTurn(context.hooks.signal, once) : once())) ?? CANCELLED
    if (!("cause" in outcome && outcome.ifAlone)) return outcome
    crowding.queue ??= new Queue(1)
    return queue ? outcome.ifAlone : outcome
  })
}
