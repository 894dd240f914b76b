import type { Snapshot } from "../../engine/schema/target.ts"
import { outOfRoundsResult } from "./feedback.ts"
import { displayedDocuments, isDelivered, isOutOfRounds, nextTurnId, withRequest, withTurn } from "./rules.ts"
import { CONVERSATION_FORMAT, type Conversation, type ConversationTurn, type ReviewRequest } from "./schema.ts"
import { withResult } from "./transitions.ts"

export type NewRequest = Pick<Conversation, "id" | "root" | "agent"> &
  Pick<ReviewRequest, "type" | "mode" | "description" | "target" | "range" | "options" | "access">

/** What a request takes over from those before it. */
export interface CarriedOver {
  last: Conversation | undefined
  rounds: number
  /** The user's unheard answers in other conversations. */
  answers: ConversationTurn[]
}

const NAMES = { plan_review: "a plan for review", plan_approval: "a plan for approval", code_review: "code for review" }

/** The conversation with a new request in it. */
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
    previous: (isUnchanged ? last.request.previous : last?.request.documents) ?? [],
    stage: mode === "manual" ? "asking" : "review",
    answer: null,
    result: null,
    lapsed: false,
    at: Date.now(),
  }
  const start = present ?? { format: CONVERSATION_FORMAT, id, root, turns, since: 0, toldUpTo: 0, run: null }
  // A review that ended unheard is being fetched, which is no new round.
  const wasUnheard = isUnchanged && !isDelivered(last) && last.request.result?.status === "blocked"
  const rounds = last ? Math.max(0, carried.rounds - (wasUnheard ? 1 : 0)) : 0
  const text = `Submitted ${NAMES[type]}. ${description}`.trim()
  const conversation = withTurn({ ...start, agent, rounds, request }, { role: "author", kind: "submission", text })
  if (mode === "manual" || !isOutOfRounds(conversation)) return conversation
  return mode === "hook"
    ? withResult(conversation, outOfRoundsResult(conversation))
    : withRequest(conversation, { stage: "asking" })
}
