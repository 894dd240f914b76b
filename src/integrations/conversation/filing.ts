import type { Snapshot } from "../../engine/schema/target.ts"
import { outOfRounds } from "./feedback.ts"
import { settle } from "./moves.ts"
import { isDelivered, isOutOfRounds, nextTurnId, withRequest, withTurn } from "./rules.ts"
import { CONVERSATION_FORMAT, type Conversation, type Request, type Turn } from "./schema.ts"
import { shownOf } from "./shown.ts"

export type Filing = Pick<Conversation, "id" | "root" | "agent"> &
  Pick<Request, "type" | "mode" | "description" | "target" | "range" | "options" | "access">

/** What a request takes over from those before it. */
export interface Legacy {
  last: Conversation | undefined
  rounds: number
  /** The user's unheard answers in other conversations. */
  answers: Turn[]
}

const NAMES = { plan_review: "a plan for review", plan_approval: "a plan for approval", code_review: "code for review" }

/** The conversation with a new request in it. */
export function filed(present: Conversation | undefined, filing: Filing, now: Snapshot, legacy: Legacy): Conversation {
  const { id, root, agent, ...asked } = filing
  const { type, mode, description, target } = asked
  const last = legacy.last?.request.target.kind === target.kind ? legacy.last : undefined
  const isUnchanged = last?.request.sha256 === now.sha256
  const turns = present?.turns ?? legacy.answers.map((turn, at) => ({ ...turn, id: at + 1 }))
  const request: Request = {
    turn: nextTurnId(turns),
    ...asked,
    sha256: now.sha256,
    documents: shownOf(target, now),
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
  const rounds = last ? Math.max(0, legacy.rounds - (wasUnheard ? 1 : 0)) : 0
  const text = `Submitted ${NAMES[type]}. ${description}`.trim()
  const conversation = withTurn({ ...start, agent, rounds, request }, { role: "author", kind: "submission", text })
  if (mode === "manual" || !isOutOfRounds(conversation)) return conversation
  return mode === "hook"
    ? settle(conversation, outOfRounds(conversation))
    : withRequest(conversation, { stage: "asking" })
}
