import { messageOf } from "../../engine/base/errors.ts"
import type { AgentResult, Backend } from "../../engine/schema/backend.ts"
import { brokeOff } from "../failures.ts"
import { isPaid } from "../price.ts"
import { errorExcerpt } from "../secrets.ts"
import { type Connection, endpointSecrets, isKeyless } from "./endpoint.ts"
import { chooseModel, type Model, type ModelSettings } from "./model.ts"
import type { Provider } from "./provider.ts"
import { Stagger } from "./stagger.ts"

/** The agent loop's time limits, in milliseconds. */
export interface ApiTiming {
  /** The longest silence from the server. */
  idle: number
  /** The wait before the first retry; it triples each time. */
  backOff: number
  /** The longest that one request waits in all for a busy server. */
  patience?: number
  /** The longest wait for another call to fill the cache. */
  stagger: number
}

export interface ApiOptions extends Connection, Omit<ModelSettings, "endpoint"> {
  name: string
  timing?: Partial<ApiTiming>
}

const TIMING: ApiTiming = { idle: 180_000, backOff: 500, stagger: 5000 }

// A server without a key is usually local, and a model on a CPU is silent until it has read the whole prompt.
const KEYLESS_IDLE = 900_000

/** Makes a back end that runs the agent loop over a provider. */
export function apiBackend(options: ApiOptions): Backend {
  const { name, endpoint, definition } = options
  const timing = { ...TIMING, ...(isKeyless(endpoint) && { idle: KEYLESS_IDLE }), ...options.timing }
  const shared = { endpoint, definition, timing, stagger: new Stagger(timing.stagger), serial: {} }
  // All calls share one provider, so that reviewers who run side by side renew a login only once.
  let loading: Promise<Provider> | undefined
  return {
    describe(_role, size) {
      const { id, price, contextTokens } = chooseModel(definition, options, size)
      const billing = price ? (isPaid(price) ? "per token" : "free") : "unknown price"
      return { name, model: id, billing, contextTokens, price }
    },
    async run(call, hooks) {
      try {
        // The SDK and the loop are loaded on first use, so that they do not delay the first frame.
        loading ??= definition.load(endpoint, timing.idle)
        const [provider, { runAgentLoop }] = await Promise.all([loading, import("./loop.ts")])
        const model = chooseModel(definition, options, call.size)
        const runOn = (model: Model): Promise<AgentResult> => runAgentLoop({ ...shared, call, hooks, model, provider })
        const result = await runOn(model)
        if (result.ok || result.failure.kind !== "refused" || !model.afterRefusal) return result
        // The call starts again, since the thinking in its history is signed for the model that refused.
        const substitute = chooseModel(definition, { ...options, model: model.afterRefusal })
        hooks.onActivity({ kind: "notice", line: `${model.id} refused, asking ${substitute.id}` })
        const second = await runOn(substitute)
        if (second.ok) hooks.onCaveat?.(`${model.id} refused the work of ${call.role}, so ${substitute.id} did it.`)
        return second.ok || !["auth", "unavailable", "refused"].includes(second.failure.kind) ? second : result
      } catch (error) {
        loading = undefined
        return brokeOff(errorExcerpt(messageOf(error), endpointSecrets(endpoint)))
      }
    },
  }
}
