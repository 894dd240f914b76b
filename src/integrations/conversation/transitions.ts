import type { PendingResult } from "./feedback.ts"
import { isDelivered, isOutOfRounds, isPass, lastTurnId, nextTurnId, withRequest, withTurn } from "./rules.ts"
import type { Conversation } from "./schema.ts"

// How a request moves on. Each is a pure change, to be made through `Conversations.advance`.

/** The review has ended, with or without a verdict. */
export function withResult(conversation: Conversation, { feedback, ...ending }: PendingResult): Conversation {
  const result = { turn: nextTurnId(conversation.turns), ...ending }
  const isBlocked = result.status === "blocked"
  const rounds = isPass(result) ? 0 : conversation.rounds + (isBlocked ? 1 : 0)
  const kind = isBlocked || isPass(result) ? "verdict" : "notice"
  const told = withTurn({ ...conversation, rounds }, { role: "reviewer", kind, text: feedback })
  const userDecides = conversation.request.mode === "hook" && (!isBlocked || isOutOfRounds(told))
  return withRequest(told, { result, stage: userDecides ? "deciding" : "done" })
}

/** The caller no longer wants it, so a yes to it lapses. */
export function withdraw(conversation: Conversation, why: PendingResult): Conversation {
  return withRequest(withResult(conversation, why), { answer: null })
}

/** The user's yes or no. A yes to a review only starts it. */
export function withAnswer(conversation: Conversation, accepted: boolean, note: string): Conversation {
  const { type, stage } = conversation.request
  const startsReview = accepted && type !== "plan_approval" && stage !== "deciding"
  const answered = withRequest(conversation, {
    answer: { turn: nextTurnId(conversation.turns), accepted, note },
    stage: startsReview ? "review" : "done",
  })
  if (startsReview)
    return withTurn(answered, { role: "user", kind: note ? "answer" : "consent", text: note || "Started the review." })
  const text = `${accepted ? "Approved" : "Declined"}. ${note}`.trim()
  // The user has had the say that the limit is there to give them.
  const rounds = stage === "deciding" ? 0 : conversation.rounds
  return withTurn({ ...answered, rounds }, { role: "user", kind: "answer", text })
}

/** Nobody answers here, so the hook leaves it to Claude Code's own dialog. */
export function leaveUndecided(conversation: Conversation): Conversation {
  return withRequest(conversation, { stage: "done" })
}

export function reviewAgain(conversation: Conversation): Conversation {
  return withRequest(conversation, { stage: "review", result: null })
}

/** The caller has been told of the turns up to `upTo`, or, if `outdated`, that its text has changed since. */
export function markDelivered(conversation: Conversation, upTo: number, outdated = false): Conversation {
  if (upTo <= conversation.toldUpTo) return conversation
  const told = { ...conversation, toldUpTo: upTo }
  if (isDelivered(conversation) || !isDelivered(told)) return told
  const { run, request } = told
  const ids = (request.result?.findings ?? []).map(({ id }) => id)
  const awaiting = run && { ...run, awaitingFix: [...new Set([...run.awaitingFix, ...ids])] }
  return withRequest({ ...told, run: awaiting }, { lapsed: outdated })
}

/** Other work follows. */
export function startAfresh(conversation: Conversation): Conversation {
  const since = lastTurnId(conversation)
  return withRequest({ ...conversation, since, rounds: 0, run: null }, { documents: [] })
}
