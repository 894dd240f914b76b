import { type Conversation, isOutOfRounds, isPass, type Result, type Turn, withRequest, withTurn } from "./schema.ts"

// How a request moves on. Each is a pure change, to be made through `Conversations.advance`.

/** The review has ended, with or without a verdict. */
export function settle(conversation: Conversation, result: Result): Conversation {
  const isBlocked = result.status === "blocked"
  const rounds = isPass(result) ? 0 : conversation.rounds + (isBlocked ? 1 : 0)
  const kind = isBlocked || isPass(result) ? "verdict" : "notice"
  const told = withTurn({ ...conversation, rounds }, { role: "reviewer", kind, text: result.feedback })
  const userDecides = conversation.request.mode === "hook" && (!isBlocked || isOutOfRounds(told))
  return withRequest(told, { result, stage: userDecides ? "deciding" : "done" })
}

/** The user's yes or no. A yes to a review only starts it. */
export function answer(conversation: Conversation, accepted: boolean, note: string): Conversation {
  const { type, stage } = conversation.request
  const startsReview = accepted && type !== "plan_approval" && stage !== "deciding"
  const answered = withRequest(conversation, { answer: { accepted, note }, stage: startsReview ? "review" : "done" })
  if (startsReview) return note ? withTurn(answered, { role: "user", kind: "answer", text: note }) : answered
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

export function hearAnswer(conversation: Conversation): Conversation {
  const { answer } = conversation.request
  return answer ? withRequest(conversation, { answer: { ...answer, heard: true } }) : conversation
}

export function deliver(conversation: Conversation): Conversation {
  const { stage, result, delivered } = conversation.request
  if (stage !== "done" || delivered) return conversation
  const given = [...new Set([...conversation.given, ...(result?.findings ?? []).map(({ id }) => id)])]
  return withRequest({ ...conversation, given }, { delivered: true })
}

/** Other work follows. The turns stay on record, and no reviewer is shown them. */
export function startAfresh(conversation: Conversation): Conversation {
  const turns = conversation.turns.map((turn): Turn => ({ ...turn, kind: "notice" }))
  return withRequest({ ...conversation, turns, rounds: 0, run: null }, { documents: [] })
}
