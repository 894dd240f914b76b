import { sideKey } from "../schema/call-keys.ts"
import type { Inquiry, Topic } from "../schema/inquiry.ts"
import type { Run } from "../schema/state.ts"

export const EXPLAINER = "explainer"

/** A question with its result. `answer` and `failure` are both undefined while the explainer is at work. */
export interface Exchange extends Inquiry {
  /** The key of the explainer's call. */
  key: string
  answer: string | undefined
  failure: string | undefined
}

export function exchangesOf(run: Run): Exchange[] {
  return run.inquiries.map((inquiry) => {
    const key = sideKey(EXPLAINER, inquiry.id)
    return { ...inquiry, key, answer: run.answers[key]?.summary, failure: run.failures[key]?.message }
  })
}

/** Returns the questions and answers on one topic, oldest first. */
export function threadOf(run: Run, topic: Topic): Exchange[] {
  return exchangesOf(run).filter((exchange) => Bun.deepEquals(exchange.topic, topic))
}
