import type { Snapshot } from "../../engine/schema/target.ts"
import { outOfRoundsResult } from "./feedback.ts"
import { displayedDocuments, isDelivered, isOutOfRounds, nextTurnId, withRequest, withTurn } from "./rules.ts"
import { CONVERSATION_FORMAT, type Conversation, type ConversationTurn, type ReviewRequest } from "./schema.ts"
import { withResult } from "./transitions.ts"

export type NewRequest = Pick<Conversation, "id" | "root" | "agent"> &
  Pick<ReviewRequest, "type" | "mode" | "description" | "target" | "range" | "options" | "access">

/** What a new request inherits from the earlier requests about the same work. */
export interface CarriedOver {
  last: Conversation | undefined
  rounds: number
  /** The user's answers in other conversations that no caller has been told of. */
  answers: ConversationTurn[]
}

const NAMES = { plan_review: "a plan for review", plan_approval: "a plan for approval", code_review: "code for review" }

/** Puts a new request into the conversation, or starts a conversation with it. */
export function withNewRequest(
  present: Conversation | undefined,
  submitted: NewRequest,
  now: Snapshot,
  carried: CarriedOver,
): Conversation {
  const { id, root, agent, ...asked } = submitted
  const { type, mode, description, target } = asked
  const last = carried.last?.request.target.kind === target.kind ? carried.last : undefined
  const isUnchanged = last?.request.sha256 === now.sha256
  const turns = present?.turns ?? carried.answers.map((turn, at) => ({ ...turn, id: at + 1 }))
  const request: ReviewRequest = {
    turn: nextTurnId(turns),
    ...asked,
    sha256: now.sha256,
    documents: displayedDocuments(target, now),
    comments: last?.request.comments ?? [],
    previous: (isUnchanged ? last.request.previous : last?.request.documents) ?? [],
    stage: mode === "manual" ? "asking" : "review",
    answer: null,
    result: null,
    lapsed: false,
    at: Date.now(),
  }
  const start = present ?? { format: CONVERSATION_FORMAT, id, root, turns, since: 0, toldUpTo: 0, run: null }
  // If the agent is only collecting a blocked result that it missed, no further round is counted.
  const wasUnheard = isUnchanged && !isDelivered(last) && last.request.result?.status === "blocked"
  const rounds = last ? Math.max(0, carried.rounds - (wasUnheard ? 1 : 0)) : 0
  const text = `Submitted ${NAMES[type]}. ${description}`.trim()
  const conversation = withTurn({ ...start, agent, rounds, request }, { role: "author", kind: "submission", text })
  if (mode === "manual" || !isOutOfRounds(conversation)) return conversation
  return mode === "hook"
    ? withResult(conversation, outOfRoundsResult(conversation))
    : withRequest(conversation, { stage: "asking" })
}
