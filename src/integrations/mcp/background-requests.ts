import type { Update } from "../../engine/schema/session.ts"
import type { Conversation } from "../conversation/schema.ts"
import { serveRequest } from "../conversation/serve.ts"
import { type Conversations, POLL_MS } from "../conversation/store.ts"

/** One MCP tool call in progress. `report` sends a progress notification to the client. */
export interface McpCall {
  signal: AbortSignal
  /** When the call must return, in milliseconds since the epoch. */
  deadline: number
  report(message: string): void
}

const HEARTBEAT_MS = 5000

/** Serves the MCP server's requests in the background, so that a review outlives the tool call that began it. */
export class BackgroundRequests {
  private readonly working = new Map<string, Promise<void>>()
  private readonly failures = new Map<string, unknown>()
  private readonly listeners = new Set<{ id: string; call: McpCall }>()
  private readonly stop = new AbortController()

  constructor(
    private readonly conversations: Conversations,
    private readonly tmux: boolean,
    private readonly progressLines: (update: Update) => string[],
  ) {}

  get isClosing(): boolean {
    return this.stop.signal.aborted
  }

  has(id: string): boolean {
    return this.working.has(id)
  }

  /**
   * Waits until `isNews` holds, the request ends or the call's time is up, and returns the conversation as it then is.
   */
  async waitFor(id: string, call: McpCall, isNews: (conversation: Conversation) => boolean): Promise<Conversation> {
    const listener = { id, call }
    let beat = { at: 0, message: "" }
    this.listeners.add(listener)
    try {
      for (;;) {
        if (this.failures.has(id)) throw this.takeFailure(id)
        const conversation = this.conversations.read(id)
        const { stage } = conversation.request
        if (stage === "done" || call.signal.aborted || this.isClosing) return conversation
        if (!this.working.has(id)) this.begin(id)
        if (isNews(conversation) || Date.now() >= call.deadline) return conversation
        const message = stage === "asking" ? 'Waiting for the user in "review-tui inbox"' : "The review is under way"
        if (message !== beat.message || Date.now() - beat.at >= HEARTBEAT_MS) {
          beat = { at: Date.now(), message }
          call.report(message)
        }
        await Promise.race([Bun.sleep(POLL_MS), this.working.get(id)])
      }
    } finally {
      this.listeners.delete(listener)
    }
  }

  async close(): Promise<void> {
    this.stop.abort()
    await Promise.all(this.working.values())
  }

  private takeFailure(id: string): unknown {
    const failure = this.failures.get(id)
    this.failures.delete(id)
    return failure
  }

  private begin(id: string): void {
    const work = serveRequest(this.conversations, id, {
      signal: this.stop.signal,
      tmux: this.tmux,
      onUpdate: (update) => {
        for (const line of this.progressLines(update)) {
          for (const listener of this.listeners) if (listener.id === id) listener.call.report(line.trim())
        }
      },
    })
      .catch((error: unknown) => void this.failures.set(id, error))
      .finally(() => this.working.delete(id))
    this.working.set(id, work)
  }
}
