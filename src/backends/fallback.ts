import type { Failure } from "../engine/schema/answer.ts"
import type { Backend } from "../engine/schema/backend.ts"
import { isOutage } from "./retry.ts"

/** How long a back end is passed over after it has failed, so that not every call waits to find that out. */
const REST_MS = 600_000

/** Hands a call to `spare` when `first` is at its usage limit or down. The run's report says that it did. */
export function withFallback(first: Backend, spare: Backend): Backend {
  let down: { failure: Failure; until: number } | undefined
  return {
    describe: first.describe,
    async run(call, hooks) {
      let failure = down && down.until > Date.now() ? down.failure : undefined
      if (!failure) {
        const result = await first.run(call, hooks)
        if (result.ok || !(result.failure.kind === "usage-limit" || isOutage(result.failure))) return result
        failure = result.failure
        down = { failure, until: Date.now() + REST_MS }
      }
      const { name } = first.describe(call.role, call.size)
      const substitute = spare.describe(call.role, call.size)
      const why = `${name} ${failure.kind === "usage-limit" ? "was at its usage limit" : "was unavailable"}`
      hooks.onActivity({ kind: "notice", line: `${why}, asking ${substitute.name}` })
      // The caveat is added before the call, since the text reaches the other vendor even if the call then fails.
      hooks.onCaveat?.(`${why}, so the fallback ${substitute.name} (${substitute.model}) took over.`)
      const result = await spare.run(call, hooks)
      if (result.ok || ["cancelled", "spend-limit"].includes(result.failure.kind)) return result
      down = undefined
      const message = `${failure.message} The fallback ${substitute.name} failed too: ${result.failure.message}`
      return { ok: false, failure: { kind: failure.kind, message } }
    },
  }
}
