import { messageOf } from "../../engine/base/errors.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Run } from "../../engine/schema/state.ts"
import type { OpenReview } from "../conversation/review.ts"
import { isDelivered, isWithCaller } from "../conversation/rules.ts"
import type { Conversation, RequestStage } from "../conversation/schema.ts"
import { type Conversations, POLL_MS } from "../conversation/store.ts"
import { RunningCallers } from "./callers.ts"
import { shouldReturnToCaller, stageAfter, takeOver } from "./handover.ts"

/** An unfinished request as the inbox shows it. */
export interface QueueEntry {
  conversation: Conversation
  /** Whether the agent that submitted it is still running. */
  hasCaller: boolean
  /** Whether it waits for the user's yes or no. */
  asks: boolean
  /** The session of its review, while this inbox has that open. */
  session: Session | undefined
  /** Why the last step on it failed. */
  problem: string | undefined
}

export interface QueueState {
  entries: QueueEntry[]
  /** The requests that ended while the inbox was open, newest first. */
  ended: Conversation[]
}

const MAX_ENDED = 50
const RETRY_MS = 3000

/** The inbox's state, apart from its screen. It polls the unfinished requests and opens their reviews for triage. */
export class RequestQueue {
  state: QueueState = { entries: [], ended: [] }
  private readonly reviews = new Map<string, OpenReview>()
  /** Reviews that are being opened or closed. */
  private readonly busy = new Map<string, Promise<void>>()
  private readonly problems = new Map<string, { message: string; at: number }>()
  private readonly callers: RunningCallers
  private readonly listeners = new Set<() => void>()
  private readonly timer = setInterval(() => this.refresh(), POLL_MS)
  private isClosed = false

  constructor(private readonly conversations: Conversations) {
    this.callers = new RunningCallers(conversations.home)
    this.refresh()
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** Changes a request, unless it has moved on since the user saw it. Returns false if the write failed. */
  move(seen: Conversation, change: (present: Conversation) => Conversation): boolean {
    try {
      this.conversations.advance(seen, change)
      this.problems.delete(seen.id)
    } catch (error) {
      this.fail(seen.id, error)
    }
    this.refresh()
    return !this.problems.has(seen.id)
  }

  /** Stops polling, and returns unfinished reviews to their callers with the decisions made so far. */
  async close(): Promise<void> {
    this.isClosed = true
    clearInterval(this.timer)
    await Promise.allSettled(this.busy.values())
    await Promise.allSettled([...this.reviews.values()].map((review) => review.close()))
  }

  private refresh(): void {
    if (this.isClosed) return
    for (const [id, review] of this.reviews) {
      if (!review.isWanted()) this.release(id, review)
      else if (shouldReturnToCaller(review.session.run)) this.release(id, review, stageAfter)
    }
    const entries = this.conversations.unfinished().flatMap((conversation) => this.entryOf(conversation) ?? [])
    const before = this.state
    const justEnded = before.entries
      .flatMap(({ conversation }) => this.conversations.peek(conversation.id) ?? [])
      .filter(({ id, request }) => request.stage === "done" && !entries.some((entry) => entry.conversation.id === id))
    const ended = [...justEnded, ...before.ended.map((one) => this.untilDelivered(one))].slice(0, MAX_ENDED)
    const isUnchanged =
      entries.length === before.entries.length &&
      entries.every((entry, at) => isSame(entry, before.entries[at])) &&
      ended.every((one, at) => one === before.ended[at])
    if (isUnchanged) return
    this.state = { entries, ended }
    for (const listener of this.listeners) listener()
  }

  /** Rereads an ended request until its caller has been told the result, because an approval can lapse until then. */
  private untilDelivered(ended: Conversation): Conversation {
    const now = isDelivered(ended) ? undefined : this.conversations.peek(ended.id)
    return now?.request.turn === ended.request.turn ? now : ended
  }

  private entryOf(conversation: Conversation): QueueEntry | undefined {
    const { id, request } = conversation
    const session = this.reviews.get(id)?.session
    const hasCaller = this.callers.has(conversation)
    // The hook's process has gone, so Claude Code has asked the user itself and no longer waits for an answer.
    if (request.mode === "hook" && !hasCaller && !session) {
      this.work(id, async () => this.conversations.hideFromInbox(id))
      return undefined
    }
    const isReviewing = request.stage !== "asking" && request.stage !== "deciding"
    // Nothing is spent for an agent that has gone, unless the user says so.
    const goesOn = isReviewing && (hasCaller || (request.answer !== null && !isWithCaller(request)))
    if (goesOn && !isWithCaller(request) && !session) this.take(conversation)
    const asks = !isReviewing || (!goesOn && !session)
    return { conversation, hasCaller, session, asks, problem: this.problems.get(id)?.message }
  }

  private take(conversation: Conversation): void {
    this.work(conversation.id, async () => {
      const review = await takeOver(this.conversations, conversation)
      if (review) this.reviews.set(conversation.id, review)
    })
  }

  private release(id: string, review: OpenReview, next?: (run: Run) => RequestStage): void {
    this.work(id, () => review.close(next).finally(() => this.reviews.delete(id)))
  }

  /**
   * Runs one background step for a request. A failure is shown on that request's page and does not affect the others.
   */
  private work(id: string, job: () => Promise<void>): void {
    if (this.busy.has(id) || Date.now() - (this.problems.get(id)?.at ?? 0) < RETRY_MS) return
    const done = job().then(
      () => void this.problems.delete(id),
      (error: unknown) => this.fail(id, error),
    )
    this.busy.set(
      id,
      done.finally(() => this.busy.delete(id)),
    )
  }

  private fail(id: string, error: unknown): void {
    this.problems.set(id, { message: messageOf(error), at: Date.now() })
  }
}

function isSame(a: QueueEntry, b: QueueEntry | undefined): boolean {
  return (Object.keys(a) as (keyof QueueEntry)[]).every((field) => a[field] === b?.[field])
}
