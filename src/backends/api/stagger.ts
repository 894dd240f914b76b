import { sleep } from "../waiting.ts"

// How long a prefix counts as cached: a little under the cache's five minutes.
const WARM_MS = 280_000

/** Lets a request tell the stagger how far it has got. */
interface StaggerTicket {
  /** The response has begun, so its prefix can be read from the cache. */
  streaming(): void
  ended(): void
}

/** Lets one request write a prefix to the cache before the others that share it are sent. */
export class Stagger {
  private readonly warmUntil = new Map<string, number>()
  private readonly leaders = new Map<string, Promise<void>>()

  constructor(private readonly longestWait: number) {}

  /** Waits until the prefix is cached. If `mayWait` is false the request goes at once, but may still fill the cache. */
  async enter(prefix: string, signal: AbortSignal, mayWait: boolean): Promise<StaggerTicket> {
    const now = Date.now()
    for (const [key, until] of this.warmUntil) if (until <= now) this.warmUntil.delete(key)
    const own = Promise.withResolvers<void>()
    const leader = this.leaders.get(prefix)
    if (!leader) this.leaders.set(prefix, own.promise)
    else if (mayWait && !this.warmUntil.has(prefix)) await sleep(this.longestWait, signal, leader)
    const ended = (): void => {
      if (this.leaders.get(prefix) === own.promise) this.leaders.delete(prefix)
      own.resolve()
    }
    return {
      ended,
      streaming: () => {
        this.warmUntil.set(prefix, now + WARM_MS)
        ended()
      },
    }
  }
}
