/** Lets only so many pieces of work run at once. The others wait in the order of their arrival. */
export class Semaphore {
  private readonly waiting = new Set<() => void>()

  constructor(private free: number) {}

  get isFull(): boolean {
    return this.free === 0
  }

  /** Undefined if the work was cancelled before its turn. */
  async run<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result | undefined> {
    return (await this.enter(signal)) ? work().finally(() => this.leave()) : undefined
  }

  private async enter(signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return false
    if (this.free > 0) {
      this.free--
      return true
    }
    const { promise, resolve } = Promise.withResolvers<boolean>()
    const admit = (): void => resolve(true)
    const giveUp = (): void => {
      if (this.waiting.delete(admit)) resolve(false)
    }
    this.waiting.add(admit)
    signal.addEventListener("abort", giveUp)
    return promise.finally(() => signal.removeEventListener("abort", giveUp))
  }

  private leave(): void {
    const [next] = this.waiting
    if (next && this.waiting.delete(next)) next()
    else this.free++
  }
}
