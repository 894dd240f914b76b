import { messageOf } from "../../engine/base/errors.ts"
import type { Backend } from "../../engine/schema/backend.ts"
import { brokeOff } from "../failures.ts"
import { quoted } from "../secrets.ts"
import { type Endpoint, isKeyless, keysOf } from "./endpoint.ts"
import { chooseModel, type Tuning } from "./models.ts"
import { Stagger } from "./stagger.ts"

/** Milliseconds. */
export interface Timing {
  /** The longest silence from the server. */
  idle: number
  /** The wait before the first retry; it triples each time. */
  backOff: number
  longestRetryAfter: number
  /** The longest wait for another call to fill the cache. */
  stagger: number
  /** The longest that an agent's command may run. */
  command: number
}

const TIMING: Timing = { idle: 180_000, backOff: 500, longestRetryAfter: 30_000, stagger: 5000, command: 30_000 }

// A model on a CPU says nothing until it has read the whole prompt.
const KEYLESS_IDLE = 900_000

export function anthropicBackend(
  endpoint: Endpoint,
  named: string | null,
  overrides: Partial<Timing> = {},
  tuning: Tuning = {},
): Backend {
  const timing = { ...TIMING, ...(isKeyless(endpoint) && { idle: KEYLESS_IDLE }), ...overrides }
  const stagger = new Stagger(timing.stagger)
  const crowding = {}
  return {
    describe(_role, family) {
      const { id, price, contextTokens } = chooseModel(named, family, tuning)
      const billing = price ? (price.input + price.output > 0 ? "per token" : "free") : "unknown price"
      return { name: "api", model: id, billing, contextTokens }
    },
    async run(call, hooks) {
      const model = chooseModel(named, call.family, tuning)
      // Loaded late, so that the SDK does not delay the first frame.
      return import("./conversation.ts")
        .then(({ converse }) => converse({ call, hooks, model, endpoint, timing, stagger, crowding }))
        .catch((error) => brokeOff(quoted(messageOf(error), keysOf(endpoint))))
    },
  }
}
