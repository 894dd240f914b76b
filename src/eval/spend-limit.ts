import { dollars } from "../engine/base/money.ts"
import type { Failure } from "../engine/schema/answer.ts"
import type { Backend } from "../engine/schema/backend.ts"

const MAX_UNAVAILABLE_IN_A_ROW = 3

/** Tracks an evaluation's spending over all cases, and decides when no more reviews should start. */
export class SpendLimit {
  spentUsd = 0
  isPriced = true
  private lastingFailure: Failure | undefined
  private unavailable = 0

  constructor(private readonly maxCost: number) {}

  get stopReason(): Failure | undefined {
    if (this.lastingFailure || this.spentUsd < this.maxCost) return this.lastingFailure
    return { kind: "spend-limit", message: `The spend limit of ${dollars(this.maxCost)} is reached.` }
  }

  /** Records how a review ended. A failure that would repeat in every other case stops the evaluation. */
  recordOutcome(failure: Failure | undefined): void {
    this.unavailable = failure?.kind === "unavailable" ? this.unavailable + 1 : 0
    const isLasting = failure?.kind === "auth" || failure?.kind === "usage-limit"
    if (isLasting || this.unavailable >= MAX_UNAVAILABLE_IN_A_ROW) this.lastingFailure ??= failure
  }

  /** Wraps a back end so that its calls count towards this limit and stop at it. */
  around({ describe, run }: Backend): Backend {
    return {
      describe,
      run: (call, hooks) =>
        run(call, {
          ...hooks,
          budget: () => Math.min(hooks.budget(), this.maxCost - this.spentUsd),
          onUsage: (usage) => {
            this.spentUsd += usage.costUsd ?? 0
            this.isPriced &&= usage.costUsd !== null
            hooks.onUsage(usage)
          },
        }),
    }
  }
}
