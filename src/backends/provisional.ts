import type { Backend } from "../engine/schema/backend.ts"
import { CANCELLED } from "./failures.ts"
import { unlessAborted } from "./waiting.ts"

/**
 * Stands in for a back end that is still being chosen. It describes itself as `presumed`, and calls wait for `choice`.
 */
export function provisional(presumed: Backend, choice: Promise<Backend>): Backend {
  let chosen: Backend | undefined
  const choosing = choice.then((backend) => {
    chosen = backend
    return backend
  })
  return {
    describe: (role, size) => (chosen ?? presumed).describe(role, size),
    async run(call, hooks) {
      if (!chosen) hooks.onActivity({ kind: "notice", line: "asking which program is logged in" })
      const backend = await unlessAborted(hooks.signal, choosing)
      return backend ? backend.run(call, hooks) : { ok: false, failure: CANCELLED }
    },
  }
}
