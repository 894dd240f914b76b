import { nextSteps, promptOf } from "../../engine/run/next-steps.ts"
import { isFinished, outcomeOf } from "../../engine/run/outcome.ts"
import type { Session } from "../../engine/run/session.ts"
import type { Run } from "../../engine/run/state.ts"
import { callerOf, isPresent } from "../conversation/presence.ts"
import { type Review, takeReview } from "../conversation/review.ts"
import type { Conversation, Stage } from "../conversation/schema.ts"
import { type Conversations, POLL_MS } from "../conversation/store.ts"

export interface Entry {
  conversation: Conversation
  /** Its caller is still running. */
  isAttended: boolean
  /** It waits for the user's yes or no. */
  asks: boolean
  /** Its review, while that is in this inbox. */
  session: Session | undefined
}

export interface DeskState {
  entries: Entry[]
  /** The requests that ended while the inbox was open, newest first. */
  ended: Conversation[]
}

const MOST_ENDED = 50

/** The inbox without its screen: follows the unfinished requests, and holds the reviews that are the user's to triage. */
export class Desk {
  state: DeskState = { entries: [], ended: [] }
  private readonly reviews = new Map<string, Review>()
  /** Reviews that are being opened or closed. */
  private readonly busy = new Map<string, Promise<void>>()
  private readonly listeners = new Set<() => void>()
  private readonly timer = setInterval(() => this.look(), POLL_MS)
  private isClosed = false

  constructor(private readonly conversations: Conversations) {
    this.look()
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  /** Acts on a request as the user saw it, and not on one that has replaced it since. */
  move(seen: Conversation, change: (present: Conversation) => Conversation): void {
    if (this.conversations.peek(seen.id)) this.conversations.advance(seen, change)
    this.look()
  }

  /** Unfinished reviews go back to their callers, with the decisions made so far. */
  async close(): Promise<void> {
    this.isClosed = true
    clearInterval(this.timer)
    await Promise.allSettled(this.busy.values())
    await Promise.allSettled([...this.reviews.values()].map((review) => review.close()))
  }

  private look(): void {
    if (this.isClosed) return
    for (const [id, review] of this.reviews) {
      if (!review.isWanted()) this.release(id, review)
      else if (goesBack(review.session.run)) this.release(id, review, (run) => this.stageAfter(id, run))
    }
    const entries = this.conversations.unfinished().flatMap((conversation) => this.entryOf(conversation) ?? [])
    const before = this.state.entries
    if (entries.length === before.length && entries.every((entry, at) => isSame(entry, before[at]))) return
    const ended = before
      .flatMap(({ conversation }) => this.conversations.peek(conversation.id) ?? [])
      .filter(({ request }) => request.stage === "done")
    this.state = { entries, ended: [...ended, ...this.state.ended].slice(0, MOST_ENDED) }
    for (const listener of this.listeners) listener()
  }

  private entryOf(conversation: Conversation): Entry | undefined {
    const { id, request } = conversation
    const session = this.reviews.get(id)?.session
    const isAttended = this.isAttended(id)
    // Claude Code has stopped listening to that hook, and has asked the user itself.
    if (request.mode === "hook" && !isAttended && !session) return undefined
    // Nothing is spent for an agent that has gone, unless the user says so.
    const isWanted = isAttended || request.answer !== null
    const isOurs = request.stage === "review" || request.stage === "triage" || !isAttended
    const isReviewing = request.stage !== "asking" && request.stage !== "deciding"
    if (isReviewing && isOurs && isWanted && !session) this.take(conversation)
    return { conversation, isAttended, session, asks: !isReviewing || (!isWanted && !session) }
  }

  private take(conversation: Conversation): void {
    const { id, request } = conversation
    this.work(id, async () => {
      const review = await takeReview(this.conversations, conversation, true)
      const lacksModel = review && !review.session.backend && request.stage === "review"
      // The caller's environment may hold the key that this terminal lacks.
      if (lacksModel && this.isAttended(id)) await review.close(() => "screen")
      else if (review) this.reviews.set(id, review)
    })
  }

  private release(id: string, review: Review, next?: (run: Run) => Stage): void {
    this.work(id, () => review.close(next).finally(() => this.reviews.delete(id)))
  }

  private stageAfter(id: string, run: Run): Stage {
    return !run.settings.hasModel && outcomeOf(run).status !== "blocked" && this.isAttended(id) ? "finish" : "done"
  }

  private work(id: string, job: () => Promise<void>): void {
    if (this.busy.has(id)) return
    this.busy.set(
      id,
      job().finally(() => this.busy.delete(id)),
    )
  }

  private isAttended(id: string): boolean {
    return isPresent(this.conversations.home, callerOf(id))
  }
}

/** The run is over, or has failed, or the user has closed triage on findings that only the author can fix. */
function goesBack(run: Run): boolean {
  const prompt = promptOf(run)
  if (prompt?.kind === "failed") return !nextSteps(run).some(({ kind }) => kind === "call")
  return isFinished(run) || (prompt?.kind === "triage" && prompt.stalled !== undefined)
}

function isSame(a: Entry, b: Entry | undefined): boolean {
  return (
    a.conversation === b?.conversation && a.session === b.session && a.isAttended === b.isAttended && a.asks === b.asks
  )
}
