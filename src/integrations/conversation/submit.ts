import { openTarget } from "../../engine/runtime/open-target.ts"
import type { Snapshot } from "../../engine/schema/target.ts"
import { withoutVerdict } from "./feedback.ts"
import { type Filing, filed, type Legacy } from "./filing.ts"
import { forerunnersOf, isVersionOf } from "./forerunner.ts"
import { tell, withdraw } from "./moves.ts"
import { lastMessageId, unheardAnswers } from "./rules.ts"
import type { Conversation } from "./schema.ts"
import { type Conversations, newId } from "./store.ts"
import { termsOf } from "./terms.ts"

export interface Submission extends Omit<Filing, "id" | "access"> {
  /** A conversation of this id is begun if there is none. */
  id: string | undefined
}

const REPLACED = withoutVerdict("paused", "A later version has replaced this request", "Use that one's result.")

/** Whose the other conversations are. */
export interface Claims {
  /** This caller has submitted to it. */
  isOwn(id: string): boolean
  /** No other agent is waiting for it. */
  isFree(id: string): boolean
}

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
  const terms = await termsOf(submission.root, conversations.env, submission)
  const repeats = (other: Conversation): boolean => isRepeat(other, submission, snapshot)
  const recent = claims && !submission.id ? conversations.recent() : []
  // An agent whose call timed out may never have learnt the conversation's id.
  const id = submission.id ?? recent.find((other) => repeats(other) && claims?.isFree(other.id))?.id ?? newId()

  // An agent that leaves the id out must not fill the inbox with old versions, or go round without end.
  const forerunners = forerunnersOf(recent, submission).filter((other) => other.id !== id)
  for (const other of forerunners) {
    const { stage, sha256 } = other.request
    if (stage !== "done" && sha256 !== snapshot.sha256 && claims?.isFree(other.id))
      conversations.advance(other, (now) => withdraw(now, REPLACED))
  }
  const versions = forerunners
    .filter((other) => isVersionOf(other, snapshot))
    .sort((a, b) => b.request.at - a.request.at)
  const unheard = versions.filter((other) => unheardAnswers(other).length > 0 && claims?.isFree(other.id))
  const inherited: Legacy = {
    last: versions[0],
    rounds: versions.find((other) => claims?.isOwn(other.id))?.rounds ?? 0,
    answers: unheard.toReversed().flatMap(unheardAnswers),
  }
  const conversation = conversations.write(id, (present) => {
    if (present && repeats(present)) return present
    const legacy = present ? { last: present, rounds: present.rounds, answers: [] } : inherited
    return filed(present, { ...submission, ...terms, id }, snapshot, legacy)
  })
  // A new conversation owes its caller those answers now.
  for (const other of recent.some((known) => known.id === id) ? [] : unheard)
    conversations.update(other.id, (now) => tell(now, unheardAnswers(other).at(-1)?.id ?? 0))
  return conversation
}

/** The very request whose end its caller has yet to hear of. */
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
