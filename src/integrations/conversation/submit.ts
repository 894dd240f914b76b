import { openTarget } from "../../engine/run/open-target.ts"
import type { Snapshot } from "../../engine/run/target.ts"
import { outOfRounds, withoutVerdict } from "./feedback.ts"
import { forerunnersOf, isVersionOf } from "./forerunner.ts"
import { deliver, settle } from "./moves.ts"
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

const REPLACED = withoutVerdict("paused", "A later version has replaced this request", "Use that one's result.")

/** Whose the other conversations are. */
export interface Claims {
  /** This caller has submitted to it. */
  isOwn(id: string): boolean
  /** No other agent is waiting for it. */
  isFree(id: string): boolean
}

/** What a request takes over from the one before it. */
type Legacy = Pick<Conversation, "rounds" | "request">

/** Files a request. Without `claims`, it has nothing to do with any other conversation. */
export async function submit(
  conversations: Conversations,
  submission: Submission,
  claims?: Claims,
): Promise<Conversation> {
  const target = await openTarget(submission.root, submission.target)
  const snapshot = await target.read()
  // This is what refuses an empty change, and the caller should hear of that before anyone is asked.
  if (submission.target.kind === "diff") await target.check(snapshot)
  const repeats = (other: Conversation): boolean => isRepeat(other, submission, snapshot)
  const recent = claims && !submission.id ? conversations.recent() : []
  // An agent whose call timed out may never have learnt the conversation's id.
  const id = submission.id ?? recent.find((other) => repeats(other) && claims?.isFree(other.id))?.id ?? newId()

  // An agent that leaves the id out must not fill the inbox with old versions, or go round without end.
  const forerunners = forerunnersOf(recent, submission).filter((other) => other.id !== id)
  for (const other of forerunners) {
    const { stage, sha256 } = other.request
    if (stage !== "done" && sha256 !== snapshot.sha256 && claims?.isFree(other.id))
      conversations.advance(other, (now) => deliver(settle(now, REPLACED)))
  }
  const last = forerunners.filter((other) => isVersionOf(other, snapshot)).sort((a, b) => b.request.at - a.request.at)
  const rounds = last.find((other) => claims?.isOwn(other.id))?.rounds ?? 0
  const legacy = last[0] && { request: last[0].request, rounds }
  return conversations.write(id, (present) =>
    present && repeats(present) ? present : filed(id, present, submission, snapshot, present ?? legacy),
  )
}

/** The very request whose end its caller has yet to hear of. */
function isRepeat(conversation: Conversation, { root, type, mode, target }: Submission, { sha256 }: Snapshot): boolean {
  const { request } = conversation
  const isOwed = request.stage !== "done" || (request.answer !== null && !request.answer.heard)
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

function filed(
  id: string,
  present: Conversation | undefined,
  submission: Submission,
  now: Snapshot,
  legacy: Legacy | undefined,
): Conversation {
  const { root, agent, type, mode, description, target, range, options } = submission
  const before = legacy?.request.target.kind === target.kind ? legacy.request : undefined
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
  const rounds = legacy && before ? Math.max(0, legacy.rounds - (wasUnheard ? 1 : 0)) : 0
  const text = `Submitted ${NAMES[type]}. ${description}`.trim()
  const conversation = withTurn({ ...start, agent, rounds, request }, { role: "author", kind: "submission", text })
  if (mode === "manual" || !isOutOfRounds(conversation)) return conversation
  return mode === "hook"
    ? settle(conversation, outOfRounds(conversation))
    : withRequest(conversation, { stage: "asking" })
}
