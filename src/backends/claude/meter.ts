import type Anthropic from "@anthropic-ai/sdk"
import { type Price, priced, type Tokens } from "../../engine/agents/cost.ts"
import type { Usage } from "../../engine/schema/answer.ts"
import { chooseModel } from "../anthropic/models.ts"
import { ModelResponse } from "../anthropic/response.ts"
import type { Setting } from "../program/dialect.ts"
import type { Result } from "./events.ts"

const TOKENS_PER_UPDATE = 20
const NOTHING: Tokens = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 }
/** Less than this is an error of rounding. */
const LEAST_USD = 1e-7

function combined(a: Tokens, b: Tokens, how: (a: number, b: number) => number): Tokens {
  return {
    input: how(a.input, b.input),
    cacheRead: how(a.cacheRead, b.cacheRead),
    cacheWrite: how(a.cacheWrite, b.cacheWrite),
    output: how(a.output, b.output),
  }
}

const sum = (a: Tokens, b: Tokens): Tokens => combined(a, b, (x, y) => x + y)

/** Bills each request as it ends, so that the spend limit holds, and settles with Claude Code's own total. */
export class Meter {
  private response: ModelResponse | undefined
  private price: Price | null = null
  private nextUpdate = 0
  private seen = NOTHING
  private billed = NOTHING
  private billedUsd = 0

  constructor(private readonly setting: Setting) {}

  take(event: Anthropic.RawMessageStreamEvent): void {
    if (event.type === "message_start") {
      this.close()
      this.response = new ModelResponse()
      this.price = this.setting.options.price ?? chooseModel(event.message.model).price
      this.nextUpdate = 0
    }
    if (!this.response) return
    this.response.add(event)
    const { tokens, hasEnded } = this.response
    if (hasEnded) this.close()
    else if (tokens.output >= this.nextUpdate) {
      this.nextUpdate = tokens.output + TOKENS_PER_UPDATE
      this.setting.hooks.onActivity({ kind: "usage", usage: priced(tokens, this.price) })
    }
  }

  /** The total also holds requests that were not streamed to us, such as a web search's. */
  settle(result: Result | undefined): void {
    this.close()
    const models = Object.values(result?.modelUsage ?? {})
    const total = models
      .map((used) => ({
        input: used.inputTokens,
        cacheRead: used.cacheReadInputTokens,
        cacheWrite: used.cacheCreationInputTokens,
        output: used.outputTokens,
      }))
      .reduce(sum, NOTHING)
    const rest = combined(combined(total, this.seen, Math.max), this.billed, (all, billed) => all - billed)
    // For a model that it does not know, Claude Code makes up a price.
    const totalUsd = models.some(({ costBasis }) => costBasis === "unknown") ? null : (result?.total_cost_usd ?? null)
    const usage =
      this.setting.options.price || totalUsd === null
        ? priced(rest, this.setting.options.price ?? this.price)
        : { ...rest, costUsd: Math.max(0, totalUsd - this.billedUsd) }
    if (Object.values(rest).some(Boolean) || (usage.costUsd ?? 0) > LEAST_USD) this.bill(usage)
  }

  private close(): void {
    if (!this.response) return
    const { tokens } = this.response
    this.response = undefined
    this.seen = sum(this.seen, tokens)
    // Claude Code may know a price that we do not, and says so at the end.
    if (this.price) this.bill(priced(tokens, this.price))
  }

  private bill(usage: Usage): void {
    this.billed = sum(this.billed, usage)
    this.billedUsd += usage.costUsd ?? 0
    this.setting.hooks.onUsage(usage)
  }
}
