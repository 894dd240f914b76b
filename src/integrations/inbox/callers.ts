import { callerOf, isPresent } from "../conversation/presence.ts"
import type { Conversation } from "../conversation/schema.ts"

const RESTING_MS = 1000

/** Whether requests' callers are running. A look costs two locks, so a request at rest gets one a second. */
export class Callers {
  private readonly known = new WeakMap<Conversation, { since: number; at: number; isPresent: boolean }>()

  constructor(private readonly home: string) {}

  has(conversation: Conversation): boolean {
    const now = Date.now()
    const last = this.known.get(conversation)
    if (last && last.at - last.since > RESTING_MS && now - last.at < RESTING_MS) return last.isPresent
    const look = { since: last?.since ?? now, at: now, isPresent: isPresent(this.home, callerOf(conversation.id)) }
    this.known.set(conversation, look)
    return look.isPresent
  }
}
