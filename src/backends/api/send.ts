import { setImmediate } from "node:timers/promises"
import { Semaphore } from "../../engine/base/semaphore.ts"
import type { Failure } from "../../engine/schema/answer.ts"
import type { Activity, AgentCall, CallHooks } from "../../engine/schema/backend.ts"
import { parseCall } from "../../engine/tools/catalogue.ts"
import { editActivity, findingActivity } from "../activity.ts"
import { estimateTokens, reserveRequest } from "../estimate.ts"
import { CANCELLED, whyStopped } from "../failures.ts"
import { isPaid } from "../price.ts"
import { withRetries } from "../retry.ts"
import type { ApiTiming } from "./backend.ts"
import { addressSetting, type Connection } from "./endpoint.ts"
import { type ApiFault, classifyFault, failureOfStop, tooLong } from "./faults.ts"
import type { Model } from "./model.ts"
import type { ModelRequest, Provider, ResponseEnd, StreamEvent } from "./provider.ts"
import { StreamedResponse } from "./response.ts"
import type { Stagger } from "./stagger.ts"
import { streamUnlessStalled } from "./stall.ts"

/** What the agent loop needs for one call. */
export interface LoopContext extends Connection {
  call: AgentCall
  hooks: CallHooks
  model: Model
  provider: Provider
  timing: ApiTiming
  stagger: Stagger
  /** Gets a queue once the server has shown that it cannot hold several requests at once. */
  serial: { queue?: Semaphore }
}

/** A response that the model ended by itself. */
export interface WholeResponse {
  response: StreamedResponse
  end: ResponseEnd
}

/** Sends a request until a whole response arrives or the retries run out. Requests of one `cacheKey` are staggered. */
export async function send(
  context: LoopContext,
  request: ModelRequest,
  cacheKey: string,
): Promise<WholeResponse | Failure> {
  const { serial, hooks } = context
  const { model } = request
  const tokens = promptTokens(request)
  const overflow = checkPromptSize(model, tokens)
  if (overflow) return overflow
  // After the first turn the cache holds all but the last response and its results.
  const fresh = model.caches && request.history.length > 0 ? estimateTokens(sent(request).slice(-2)) : tokens
  await reserveRequest(hooks, model.price, { fresh, cached: Math.max(0, tokens - fresh) })
  const once = (): ReturnType<typeof attempt> => attempt(context, request, cacheKey, tokens)
  const check = `the connection and ${addressSetting(context)}`
  return withRetries<WholeResponse>({ ...context, check }, async () => {
    const { queue } = serial
    const outcome = (await (queue ? queue.run(hooks.signal, once) : once())) ?? CANCELLED
    if (!("cause" in outcome && outcome.failureIfAlone)) return outcome
    serial.queue ??= new Semaphore(1)
    return queue ? outcome.failureIfAlone : outcome
  })
}

/** Streams one response, shows it in the agent's pane, and bills it even if it fails. */
async function attempt(
  context: LoopContext,
  request: ModelRequest,
  cacheKey: string,
  promptEstimate: number,
): Promise<WholeResponse | Failure | ApiFault> {
  const { call, hooks, model, provider, stagger } = context
  const mayWait = model.caches && request.history.length === 0
  // The slowest agent goes first and fills the cache, so that the wait for the cache does not lengthen the round.
  if (mayWait && !call.takesLongest) await setImmediate()
  const ticket = await stagger.enter(cacheKey, hooks.signal, mayWait)
  const response = new StreamedResponse(model.price, promptEstimate)
  try {
    const stopped = whyStopped(hooks)
    if (stopped) return stopped
    for await (const event of streamUnlessStalled(provider, request, hooks.signal, context.timing.idle)) {
      response.add(event)
      if (hooks.signal.aborted) break
      if (event.type === "fault") {
        // A response that has begun is billed, so it gets only the usual few retries.
        const fault = classifyFault(event.fault, model, context)
        return "cause" in fault && response.hasBegun ? { ...fault, busy: undefined } : fault
      }
      // Return at once, so that a connection that lingers or breaks now cannot lose a whole answer.
      if (event.type === "end") {
        if (!response.hasCounts && isPaid(model.price)) hooks.onCaveat?.(uncountedCaveat(model))
        return failureOfStop(event, response.tokens.output, model) ?? { response, end: event }
      }
      if (event.type === "start") {
        ticket.streaming()
        continue
      }
      const activity = activityOf(event, call)
      if (activity) hooks.onActivity(activity)
      const usage = response.takeUsageUpdate()
      if (usage) hooks.onActivity({ kind: "usage", usage })
    }
    return hooks.signal.aborted ? CANCELLED : { cause: "the stream was cut short" }
  } finally {
    ticket.ended()
    if (response.hasBegun) hooks.onUsage(response.usage)
  }
}

/** Says what the agent's pane shows for an event, if anything. */
function activityOf(event: StreamEvent, { produces }: AgentCall): Activity | undefined {
  if ((event.type === "text" || event.type === "thinking") && event.delta) {
    return { kind: event.type, delta: event.delta }
  }
  if (event.type === "arguments" && produces === "summary") return { kind: "tool-input", delta: event.delta }
  if (event.type === "search") return { kind: "tool", line: `web "${event.query}"` }
  const call = event.type === "call" ? parseCall(event.call, produces) : undefined
  if (!call || "invalid" in call) return undefined
  if (call.name === "report_finding") return findingActivity(call.input)
  return call.name === "propose_edit" ? editActivity(call.input) : undefined
}

function uncountedCaveat({ id }: Model): string {
  return `The server reports no token counts for ${id}, so the cost and the spend limit (--max-cost) rest on estimates.`
}

/** The messages of the history, in the form that is closest to what the provider sends. */
function sent({ history }: ModelRequest): unknown[] {
  return history.map((message) => (message.role === "assistant" && message.vendorData) || message)
}

export function promptTokens(request: ModelRequest): number {
  const { model, history, ...prompt } = request
  return estimateTokens([prompt, sent(request)])
}

/** Refuses a prompt that exceeds an unlisted model's context. Some servers cut it silently, and half a plan could pass. */
function checkPromptSize(model: Model, tokens: number): Failure | undefined {
  if (model.isKnown || !model.contextTokens || tokens <= model.contextTokens) return undefined
  return tooLong(model, `(about ${tokens} tokens, and context_tokens is ${model.contextTokens})`)
}
