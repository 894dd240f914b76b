import { openTarget } from "../../engine/run/open-target.ts"
import type { Snapshot } from "../../engine/run/target.ts"
import { outOfRounds } from "./feedback.ts"
import { settle } from "./moves.ts"
import {
  CONVERSATION_FORMAT,
  type Conversation,
  isOutOfRounds,
  lastMessageId,
  nextTurnId,
  type Request,
  shownOf,
  withRequest,
  withTurn,
} from "./schema.ts"
import { type Conversations, newId } from "./store.ts"

export interface Submission extends Pick<Request, "type" | "mode" | "description" | "target" | "range" | "options"> {
  /** A conversation of this id is begun if there is none. */
  id: string | undefined
  root: string
  agent: string
}

const NAMES = { plan_review: "a plan for review", plan_approval: "a plan for approval", code_review: "code for review" }

/** Files a request. `isFree` says whether an unfinished conversation has no other agent behind it. */
export async function submit(
  conversations: Conversations,
  submission: Submission,
  isFree: (id: string) => boolean = () => false,
): Promise<Conversation> {
  const target = await openTarget(submission.root, submission.target)
  const snapshot = await target.read()
  // This is what refuses an empty change, and the caller should hear of that before anyone is asked.
  if (submission.target.kind === "diff") await target.check(snapshot)
  const repeats = (other: Conversation): boolean => isRepeat(other, submission, snapshot)
  // An agent whose call timed out may never have learnt the conversation's id.
  const id = submission.id ?? conversations.recent().find((other) => repeats(other) && isFree(other.id))?.id ?? newId()
  return conversations.write(id, (present) =>
    present && repeats(present) ? present : filed(id, present, submission, snapshot),
  )
}

/** The very request whose end its caller has yet to hear of. */
function isRepeat(conversation: Conversation, { root, type, mode, target }: Submission, { sha256 }: Snapshot): boolean {
  const { request } = conversation
  const isOwed = request.stage !== "done" || (request.answer !== null && (mode === "hook" || request.result === null))
  return (
    !request.delivered &&
    isOwed &&
    lastMessageId(conversation) < request.turn &&
    Bun.deepEquals(
      [conversation.root, request.type, request.mode, request.target, request.sha256],
      [root, type, mode, target, sha256],
    )
  )
}

function filed(id: string, present: Conversation | undefined, submission: Submission, now: Snapshot): Conversation {
  const { root, agent, type, mode, description, target, range, options } = submission
  const before = present?.request.target.kind === target.kind ? present.request : undefined
  const request: Request = {
    turn: nextTurnId(present?.turns ?? []),
    type,
    mode,
    description,
    target,
    range,
    options,
    sha256: now.sha256,
    documents: shownOf(target, now),
    previous: (before?.sha256 === now.sha256 ? before.previous : before?.documents) ?? [],
    stage: mode === "manual" ? "asking" : "review",
    answer: null,
    result: null,
    delivered: false,
    at: Date.now(),
  }
  const start = present ?? { format: CONVERSATION_FORMAT, id, root, turns: [], run: null, given: [] }
  // A review that ended unheard is being fetched, which is no new round.
  const wasUnheard = before?.sha256 === now.sha256 && !before.delivered && before.result?.status === "blocked"
  const rounds = present && before ? Math.max(0, present.rounds - (wasUnheard ? 1 : 0)) : 0
  const text = `Submitted ${NAMES[type]}. ${description}`.trim()
  const conversation = withTurn({ ...start, agent, rounds, request }, { role: "author", kind: "submission", text })
  if (mode === "manual" || !isOutOfRounds(conversation)) return conversation
  return mode === "hook"
    ? settle(conversation, outOfRounds(conversation))
    : withRequest(conversation, { stage: "asking" })
}
