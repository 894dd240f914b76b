import { messageOf } from "../../engine/base/errors.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { brokeOff } from "../failures.ts"
import { isPaid } from "../price.ts"
import { errorExcerpt } from "../secrets.ts"
import { type Connection, endpointSecrets, isKeyless } from "./endpoint.ts"
import { chooseModel, type ModelSettings } from "./model.ts"
import type { Provider } from "./provider.ts"
import { Stagger } from "./stagger.ts"

/** The agent loop's time limits, in milliseconds. */
export interface ApiTiming {
  /** The longest silence from the server. */
  idle: number
  /** The wait before the first retry; it triples each time. */
  backOff: number
  longestRetryAfter: number
  /** The longest wait for another call to fill the cache. */
  stagger: number
}

export interface ApiOptions extends Connection, ModelSettings {
  name: string
  timing?: Partial<ApiTiming>
}

const TIMING: ApiTiming = { idle: 180_000, backOff: 500, longestRetryAfter: 30_000, stagger: 5000 }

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
      return { name, model: id, billing, contextTokens }
    },
    async run(call, hooks) {
      try {
        // The SDK and the loop are loaded on first use, so that they do not delay the first frame.
        loading ??= definition.load(endpoint, timing.idle)
        const [provider, { runAgentLoop }] = await Promise.all([loading, import("./loop.ts")])
        const model = chooseModel(definition, options, call.size)
        return await runAgentLoop({ ...shared, call, hooks, model, provider })
      } catch (error) {
        loading = undefined
        return brokeOff(errorExcerpt(messageOf(error), endpointSecrets(endpoint)))
      }
    },
  }
}
