import { openTarget } from "../../engine/runtime/open-target.ts"
import type { Snapshot } from "../../engine/schema/target.ts"
import { callerSettings } from "./caller-settings.ts"
import { earlierRequests, isVersionOf } from "./earlier-requests.ts"
import { withoutVerdict } from "./feedback.ts"
import { type CarriedOver, type NewRequest, withNewRequest } from "./new-request.ts"
import { lastMessageId, undeliveredAnswers } from "./rules.ts"
import type { Conversation } from "./schema.ts"
import { type Conversations, newConversationId } from "./store.ts"
import { markDelivered, withdraw } from "./transitions.ts"

export interface Submission extends Omit<NewRequest, "id" | "access"> {
  /** The conversation to submit to. It is created if it does not exist. */
  id: string | undefined
}

const REPLACED = withoutVerdict("paused", "A later version has replaced this request", "Use that one's result.")

/** Tells `submit` which of the existing conversations the caller may take over. */
export interface Ownership {
  /** Whether this caller has submitted to the conversation. */
  isOwn(id: string): boolean
  /** Whether no other agent is waiting for the conversation. */
  isFree(id: string): boolean
}

/**
 * Stores a new request. With `ownership`, one that has no conversation id is linked to earlier ones on the same work.
 */
export async function submit(
  conversations: Conversations,
  submission: Submission,
  ownership?: Ownership,
): Promise<Conversation> {
  const target = await openTarget(submission.root, submission.target)
  const snapshot = await target.read()
  // The check refuses an empty diff, and the caller should learn that before the user or a reviewer is asked.
  if (submission.target.kind === "diff") await target.check(snapshot)
  const settings = await callerSettings(submission.root, conversations.env, submission)
  const repeats = (other: Conversation): boolean => isRepeat(other, submission, snapshot)
  const recent = ownership && !submission.id ? conversations.recent() : []
  // An agent whose call timed out may never have learnt the conversation's id.
  const id =
    submission.id ?? recent.find((other) => repeats(other) && ownership?.isFree(other.id))?.id ?? newConversationId()

  // Older versions are withdrawn and their rounds carried over, so that an agent that omits the id can neither fill the
  // inbox nor escape the round limit.
  const earlier = earlierRequests(recent, submission).filter((other) => other.id !== id)
  for (const other of earlier) {
    const { stage, sha256 } = other.request
    if (stage !== "done" && sha256 !== snapshot.sha256 && ownership?.isFree(other.id))
      conversations.advance(other, (now) => withdraw(now, REPLACED))
  }
  const versions = earlier.filter((other) => isVersionOf(other, snapshot)).sort((a, b) => b.request.at - a.request.at)
  const undelivered = versions.filter((other) => undeliveredAnswers(other).length > 0 && ownership?.isFree(other.id))
  const inherited: CarriedOver = {
    last: versions[0],
    rounds: versions.find((other) => ownership?.isOwn(other.id))?.rounds ?? 0,
    answers: undelivered.toReversed().flatMap(undeliveredAnswers),
  }
  const conversation = conversations.write(id, (present) => {
    if (present && repeats(present)) return present
    const carried = present ? { last: present, rounds: present.rounds, answers: [] } : inherited
    return withNewRequest(present, { ...submission, ...settings, id }, snapshot, carried)
  })
  // A new conversation has taken over the undelivered answers, so the old ones must not deliver them again.
  for (const other of recent.some((known) => known.id === id) ? [] : undelivered)
    conversations.update(other.id, (now) => markDelivered(now, undeliveredAnswers(other).at(-1)?.id ?? 0))
  return conversation
}

/** Whether the submission repeats a request that is still running, or whose answer the caller has not been told. */
function isRepeat(conversation: Conversation, { root, type, mode, target }: Submission, { sha256 }: Snapshot): boolean {
  const { request } = conversation
  const isOwed = request.stage !== "done" || (request.answer?.turn ?? 0) > conversation.toldUpTo
  return (
    isOwed &&
    lastMessageId(conversation) < request.turn &&
    Bun.deepEquals(
      [conversation.root, request.type, request.mode, request.target, request.sha256],
      [root, type, mode, target, sha256],
    )
  )
}
