import type { Backend } from "../engine/schema/backend.ts"
import { CANCELLED } from "./failures.ts"

/** Limits how many agents work at once, for a server that shares one context among them or a small subscription. */
export class Queue {
  private readonly waiting = new Set<() => void>()

  constructor(private free: number) {}

  /** Wraps a back end so that its calls wait in this queue. */
  around({ describe, run }: Backend): Backend {
    return {
      describe,
      run: async (call, hooks) => {
        if (this.free === 0) hooks.onActivity({ kind: "notice", line: "waiting for another agent to finish" })
        return (await this.inTurn(hooks.signal, () => run(call, hooks))) ?? { ok: false, failure: CANCELLED }
      },
    }
  }

  /** Runs the work when a place is free. Returns undefined if it was cancelled while it waited. */
  async inTurn<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result | undefined> {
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
