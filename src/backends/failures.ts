import type { Failure } from "../engine/schema/answer.ts"
import type { AgentResult, CallHooks } from "../engine/schema/backend.ts"

export const CANCELLED: Failure = { kind: "cancelled", message: "Cancelled." }
export const SPENT: Failure = {
  kind: "spend-limit",
  message: "The spend limit is reached. Resume with a higher --max-cost.",
}
export const SHORTEN = "Review a smaller part, or name a model with a larger context with --model."

/** The failure of a program that began to summarise its conversation, which drops part of the text under review. */
export function outgrewContext(title: string): Failure {
  const cause = `${title} ran out of context and began to compact it, so it would not have seen the whole text`
  return { kind: "too-long", message: `${cause}. ${SHORTEN}` }
}

/** The failure of a program that was cut short. Whatever it had answered by then does not count. */
export function unfinished(title: string, why: string): Failure {
  const advice = "Resume to try again, or review a smaller part."
  return { kind: "incomplete", message: `${title} did not finish${why && ` (${why})`}. ${advice}` }
}

/** The pause of a program whose requests were still turned away after it had waited. */
export function rateLimited(title: string, detail = ""): Failure {
  return { kind: "usage-limit", message: `${title} is being rate limited${detail}. Resume in a few minutes.` }
}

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
