import type { Session } from "../../engine/schema/session.ts"
import type { Run } from "../../engine/schema/state.ts"
import { tryLock } from "../../engine/storage/lock.ts"
import { resultOf } from "./feedback.ts"
import { settle } from "./moves.ts"
import { type Manner, openRun } from "./open-run.ts"
import { withRequest } from "./rules.ts"
import type { Conversation, Stage } from "./schema.ts"
import { shownOf } from "./shown.ts"
import type { Conversations } from "./store.ts"

/** A request's review, in the hands of this process. */
export interface Review {
  session: Session
  /** False once the request is withdrawn or replaced. */
  isWanted(): boolean
  /** Closes the run. `done` gives its result to the caller, another stage hands it on, and none leaves it as it is. */
  close(next?: (run: Run) => Stage): Promise<void>
}

/** Undefined if someone else has the review, or if it could not be opened: `onFailure` then moves the request on. */
export async function takeReview(
  conversations: Conversations,
  seen: Conversation,
  manner: Manner,
  onFailure: (present: Conversation, error: unknown) => Conversation,
): Promise<Review | undefined> {
  const lock = tryLock(conversations.home, `review:${seen.id}`)
  if (!lock) return undefined
  function isWanted(): boolean {
    const request = conversations.peek(seen.id)?.request
    return request?.turn === seen.request.turn && request.stage === seen.request.stage
  }

  let session: Session | undefined
  try {
    if (isWanted()) session = await openRun(conversations, conversations.read(seen.id), manner)
  } catch (error) {
    conversations.advance(seen, (present) => onFailure(present, error))
  } finally {
    if (!session) lock.release()
  }
  if (!session) return undefined

  const opened = session
  let closed: Promise<void> | undefined
  async function close(next?: (run: Run) => Stage): Promise<void> {
    try {
      await opened.close()
      const stage = next?.(opened.run)
      if (stage) conversations.advance(seen, (present) => handedOn(present, opened.run, stage))
    } finally {
      lock?.release()
    }
  }
  return { session, isWanted, close: (next) => (closed ??= close(next)) }
}

function handedOn(conversation: Conversation, run: Run, stage: Stage): Conversation {
  if (stage !== "done") return withRequest(conversation, { stage })
  // The user may have edited the text in the inbox, and the result is about what was last read.
  const read = { sha256: run.current.sha256, documents: shownOf(run.target, run.current) }
  const opened = conversation.run && { ...conversation.run, basis: { ...conversation.run.basis, text: read.sha256 } }
  return settle(withRequest({ ...conversation, run: opened }, read), resultOf(run, conversation))
}
