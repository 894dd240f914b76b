import { callerName, isProcessRunning } from "../conversation/process-locks.ts"
import type { Conversation } from "../conversation/schema.ts"

const IDLE_MS = 1000

/** Tells whether a request's caller is running. A probe takes two locks, so idle requests get only one a second. */
export class RunningCallers {
  private readonly known = new WeakMap<Conversation, { since: number; at: number; isRunning: boolean }>()

  constructor(private readonly home: string) {}

  has(conversation: Conversation): boolean {
    const now = Date.now()
    const last = this.known.get(conversation)
    if (last && last.at - last.since > IDLE_MS && now - last.at < IDLE_MS) return last.isRunning
    const probe = {
      since: last?.since ?? now,
      at: now,
      isRunning: isProcessRunning(this.home, callerName(conversation.id)),
    }
    this.known.set(conversation, probe)
    return probe.isRunning
  }
}
