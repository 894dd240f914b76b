import { commentsText } from "./comments.ts"
import type { PendingResult } from "./feedback.ts"
import { isDelivered, isOutOfRounds, isPass, lastTurnId, nextTurnId, withRequest, withTurn } from "./rules.ts"
import type { Conversation } from "./schema.ts"

// The state changes of a request. Each is a pure function, which is applied through `Conversations`.

/** Records the end of a review, with or without a verdict, and counts a blocked one as a round. */
export function withResult(conversation: Conversation, { feedback, ...ending }: PendingResult): Conversation {
  const result = { turn: nextTurnId(conversation.turns), ...ending }
  const isBlocked = result.status === "blocked"
  const rounds = isPass(result) ? 0 : conversation.rounds + (isBlocked ? 1 : 0)
  const kind = isBlocked || isPass(result) ? "verdict" : "notice"
  const told = withTurn({ ...conversation, rounds }, { role: "reviewer", kind, text: feedback })
  const userDecides = conversation.request.mode === "hook" && (!isBlocked || isOutOfRounds(told))
  return withRequest(told, { result, stage: userDecides ? "deciding" : "done" })
}

/** Ends a request that the caller no longer wants, and drops any yes that the user gave to it. */
export function withdraw(conversation: Conversation, why: PendingResult): Conversation {
  return withRequest(withResult(conversation, why), { answer: null })
}

/** Records the user's yes or no. A yes to a review starts the review, and does not approve the work. */
export function withAnswer(conversation: Conversation, accepted: boolean, words: string): Conversation {
  const { type, stage, comments } = conversation.request
  const note = [words, commentsText(comments)].filter(Boolean).join("\n")
  const startsReview = accepted && type !== "plan_approval" && stage !== "deciding"
  const answered = withRequest(conversation, {
    answer: { turn: nextTurnId(conversation.turns), accepted, note },
    comments: [],
    stage: startsReview ? "review" : "done",
  })
  if (startsReview)
    return withTurn(answered, { role: "user", kind: note ? "answer" : "consent", text: note || "Started the review." })
  const text = `${accepted ? "Approved" : "Declined"}. ${note}`.trim()
  // The round limit exists to make the user decide, so their decision resets the count.
  const rounds = stage === "deciding" ? 0 : conversation.rounds
  return withTurn({ ...answered, rounds }, { role: "user", kind: "answer", text })
}

/** Ends a hook's request without the user's answer, which leaves the decision to Claude Code's own dialog. */
export function leaveUndecided(conversation: Conversation): Conversation {
  return withRequest(conversation, { stage: "done" })
}

export function reviewAgain(conversation: Conversation): Conversation {
  return withRequest(conversation, { stage: "review", result: null })
}

/**
 * Records that the caller has been told of the turns up to `upTo`. `outdated` means that it was told that its text had
 * changed, in place of an approval.
 */
export function markDelivered(conversation: Conversation, upTo: number, outdated = false): Conversation {
  if (upTo <= conversation.toldUpTo) return conversation
  const told = { ...conversation, toldUpTo: upTo }
  if (isDelivered(conversation) || !isDelivered(told)) return told
  const { run, request } = told
  const ids = (request.result?.findings ?? []).map(({ id }) => id)
  const awaiting = run && { ...run, awaitingFix: [...new Set([...run.awaitingFix, ...ids])] }
  return withRequest({ ...told, run: awaiting }, { lapsed: outdated })
}

/** Resets the conversation for unrelated work, with no history, counted rounds or run. */
export function startAfresh(conversation: Conversation): Conversation {
  const since = lastTurnId(conversation)
  return withRequest({ ...conversation, since, rounds: 0, run: null }, { documents: [] })
}
