import type { Semaphore } from "../engine/base/semaphore.ts"
import type { Backend } from "../engine/schema/backend.ts"
import { CANCELLED } from "./failures.ts"

/** Lets only so many agents work at once, for a server that shares one context among them or a small subscription. */
export function queued({ describe, run }: Backend, slots: Semaphore): Backend {
  return {
    describe,
    run: async (call, hooks) => {
      if (slots.isFull) hooks.onActivity({ kind: "notice", line: "waiting for another agent to finish" })
      return (await slots.run(hooks.signal, () => run(call, hooks))) ?? { ok: false, failure: CANCELLED }
    },
  }
}
