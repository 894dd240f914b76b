import type { Session } from "../../engine/schema/session.ts"
import type { Run } from "../../engine/schema/state.ts"
import { tryLock } from "../../engine/storage/lock.ts"
import { resultOfRun } from "./feedback.ts"
import { openRun, type ReviewMode } from "./open-run.ts"
import { displayedDocuments, withRequest } from "./rules.ts"
import type { Conversation, RequestStage } from "./schema.ts"
import type { Conversations } from "./store.ts"
import { withResult } from "./transitions.ts"

/** A request's review, which this process has open and locked. */
export interface OpenReview {
  session: Session
  /** False once the request is withdrawn or replaced. */
  isWanted(): boolean
  /**
   * Closes the run, and moves the request to the stage that `next` returns. `done` stores the result for the caller.
   * Without `next`, the request stays as it is.
   */
  close(next?: (run: Run) => RequestStage): Promise<void>
}

/**
 * Locks and opens a request's review. Returns undefined if another process has it, or if opening it failed, in which
 * case `onFailure` is applied to the conversation.
 */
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
  // The user may have edited the text in the inbox, so the request is updated to the text that was last reviewed.
  const read = { sha256: run.current.sha256, documents: displayedDocuments(run.target, run.current) }
  const opened = conversation.run && { ...conversation.run, basis: { ...conversation.run.basis, text: read.sha256 } }
  return withResult(withRequest({ ...conversation, run: opened }, read), resultOfRun(run, conversation))
}
