interface Reservation {
  usd: number
  /** Set while the call waits for its turn. */
  admit?: () => void
}

/**
 * Sets aside the likely cost of the requests in flight, so that a wave of them cannot overshoot the spend limit before
 * any is billed. A request that does not fit waits for the others to end. One that is alone is always admitted, so that
 * a limit below a single estimate still makes progress.
 */
export class Reservations {
  /**
   * The reservations by call key, oldest call first. Older calls are admitted first, so that a tight limit finishes
   * some calls instead of leaving all half done.
   */
  private readonly calls = new Map<string, Reservation>()

  /** `budget` gives the dollars that are left after what has been billed. */
  constructor(private readonly budget: () => number) {}

  /** Replaces a call's reservation with one for its next request. Resolves when that may be sent, or is cancelled. */
  reserve(key: string, usd: number, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve()
    const { promise, resolve } = Promise.withResolvers<void>()
    const admit = (): void => resolve()
    signal.addEventListener("abort", admit)
    this.calls.set(key, { usd, admit })
    this.admitWaiting()
    return promise.finally(() => signal.removeEventListener("abort", admit))
  }

  isWaiting(key: string): boolean {
    return this.calls.get(key)?.admit !== undefined
  }

  /** Frees the reservation of a call that has ended. */
  release(key: string): void {
    this.calls.delete(key)
    this.admitWaiting()
  }

  private admitWaiting(): void {
    let reserved = this.calls.values().reduce((sum, { usd, admit }) => (admit ? sum : sum + usd), 0)
    for (const [key, { usd, admit }] of this.calls) {
      if (!admit) continue
      if (reserved > 0 && reserved + usd > this.budget()) return
      reserved += usd
      this.calls.set(key, { usd })
      admit()
    }
  }
}
