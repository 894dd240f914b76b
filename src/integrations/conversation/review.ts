import type { Session } from "../../engine/schema/session.ts"
import type { Run } from "../../engine/schema/state.ts"
import { tryLock } from "../../engine/storage/lock.ts"
import { resultOfRun } from "./feedback.ts"
import { openRun, type ReviewMode } from "./open-run.ts"
import { displayedDocuments, withRequest } from "./rules.ts"
import type { Conversation, RequestStage } from "./schema.ts"
import type { Conversations } from "./store.ts"
import { withResult } from "./transitions.ts"

/** A request's review, in the hands of this process. */
export interface OpenReview {
  session: Session
  /** False once the request is withdrawn or replaced. */
  isWanted(): boolean
  /** Closes the run. `done` gives its result to the caller, another stage hands it on, and none leaves it as it is. */
  close(next?: (run: Run) => RequestStage): Promise<void>
}

/** Undefined if someone else has the review, or if it could not be opened: `onFailure` then moves the request on. */
export async function takeReview(
  conversations: Conversations,
  seen: Conversation,
  mode: ReviewMode,
  onFailure: (present: Conversation, error: unknown) => Conversation,
): Promise<OpenReview | undefined> {
  const lock = tryLock(conversations.home, `review:${seen.id}`)
  if (!lock) return undefined
  function isWanted(): boolean {
    const request = conversations.peek(seen.id)?.request
    return request?.turn === seen.request.turn && request.stage === seen.request.stage
  }

  let session: Session | undefined
  try {
    if (isWanted()) session = await openRun(conversations, conversations.read(seen.id), mode)
  } catch (error) {
    conversations.advance(seen, (present) => onFailure(present, error))
  } finally {
    if (!session) lock.release()
  }
  if (!session) return undefined

  const opened = session
  let closed: Promise<void> | undefined
  async function close(next?: (run: Run) => RequestStage): Promise<void> {
    try {
      await opened.close()
      const stage = next?.(opened.run)
      if (stage) conversations.advance(seen, (present) => afterReview(present, opened.run, stage))
    } finally {
      lock?.release()
    }
  }
  return { session, isWanted, close: (next) => (closed ??= close(next)) }
}

function afterReview(conversation: Conversation, run: Run, stage: RequestStage): Conversation {
  if (stage !== "done") return withRequest(conversation, { stage })
  // The user may have edited the text in the inbox, and the result is about what was last read.
  const read = { sha256: run.current.sha256, documents: displayedDocuments(run.target, run.current) }
  const opened = conversation.run && { ...conversation.run, basis: { ...conversation.run.basis, text: read.sha256 } }
  return withResult(withRequest({ ...conversation, run: opened }, read), resultOfRun(run, conversation))
}
