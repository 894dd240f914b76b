// A review whose reviewer says that it did not finish must never lead to a pass. It fails at once, unless it has a
// blocking finding. Then it is kept for that finding's sake, and fails only once nothing blocks any more.

import { oneLine } from "../base/text/printable.ts"
import { reviewKey } from "../schema/call-keys.ts"
import type { EventOf, ReviewerSlot } from "../schema/events.ts"
import type { Round, Run } from "../schema/state.ts"
import { isReviewed } from "../state/select.ts"
import { saysUnfinished } from "../tools/written-answer.ts"

/** Gives the event that fails a review, if its summary says that it is unfinished. */
export function failureIfUnfinished(key: string, role: string, summary: string): EventOf<"failed"> | undefined {
  if (!saysUnfinished(summary)) return undefined
  const message = `It did not finish its review: "${oneLine(summary).slice(0, 300)}" Resume to try again, or review a smaller part.`
  return { type: "failed", key, role, failure: { kind: "incomplete", message } }
}

/** Gives the event that fails each of these slots' recorded answers that is unfinished. */
export function unfinishedReviews(run: Run, round: Round, slots: readonly ReviewerSlot[]): EventOf<"failed">[] {
  return slots.flatMap(({ name, role }) => {
    const key = reviewKey(round, name)
    return failureIfUnfinished(key, role, run.answers[key]?.summary ?? "") ?? []
  })
}

/** Whether the round has reviewers, and every one of them got through the target. */
export function isFinishedReview(run: Run, round: Round): boolean {
  return round.slots.length > 0 && isReviewed(run, round) && unfinishedReviews(run, round, round.slots).length === 0
}
