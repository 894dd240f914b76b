import type { Failure } from "../engine/schema/answer.ts"
import type { AgentResult, CallHooks } from "../engine/schema/backend.ts"

export const CANCELLED: Failure = { kind: "cancelled", message: "Cancelled." }
export const SPENT: Failure = {
  kind: "spend-limit",
  message: "The spend limit is reached. Resume with a higher --max-cost.",
}
export const SHORTEN = "Review a smaller part, or name a model with a larger context with --model."

/** Returns the reason why no further request may be sent, if there is one. */
export function whyStopped({ signal, budget }: CallHooks): Failure | undefined {
  if (signal.aborted) return CANCELLED
  return budget() <= 0 ? SPENT : undefined
}

/** The result of a call whose model never gave a usable answer. */
export function incomplete(cause: string): AgentResult {
  const message = `${cause}. Resume to try again, or name another model with --model.`
  return { ok: false, failure: { kind: "incomplete", message } }
}

/** The result of a call that ended with an unexpected error. */
export function brokeOff(cause: string): AgentResult {
  const message = `The call broke off: ${cause}. Resume the run to try again.`
  return { ok: false, failure: { kind: "unavailable", message } }
}
