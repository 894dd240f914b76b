import type Anthropic from "@anthropic-ai/sdk"
import type { Usage } from "../../engine/schema/answer.ts"
import { StreamDecoder } from "../anthropic/decoder.ts"
import { ANTHROPIC } from "../anthropic/definition.ts"
import { chooseModel } from "../api/model.ts"
import { StreamedResponse } from "../api/response.ts"
import { NO_TOKENS, type Price, priced, type Tokens } from "../price.ts"
import type { ProgramCall } from "../program/adapter.ts"
import type { ClaudeResult } from "./events.ts"

/** The smallest cost that is billed. Anything less is a rounding error. */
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
export class UsageMeter {
  private response: StreamedResponse | undefined
  private decoder = new StreamDecoder()
  private price: Price | null = null
  private seen = NO_TOKENS
  private billed = NO_TOKENS
  private billedUsd = 0

  constructor(private readonly programCall: ProgramCall) {}

  take(event: Anthropic.RawMessageStreamEvent): void {
    if (event.type === "message_start") {
      this.close()
      this.price = this.priceOf(event.message.model)
      this.response = new StreamedResponse(this.price)
      this.decoder = new StreamDecoder()
    }
    if (!this.response) return
    for (const decoded of this.decoder.decode(event)) this.response.add(decoded)
    if (event.type === "message_stop") this.close()
    const usage = this.response?.takeUsageUpdate()
    if (usage) this.programCall.hooks.onActivity({ kind: "usage", usage })
  }

  /**
   * Bills the rest of Claude Code's total, which includes requests that were not streamed to us, such as a web
   * search's.
   */
  settle(result: ClaudeResult | undefined): void {
    this.close()
    const models = Object.values(result?.modelUsage ?? {})
    const total = models
      .map((used) => ({
        input: used.inputTokens,
        cacheRead: used.cacheReadInputTokens,
        cacheWrite: used.cacheCreationInputTokens,
        output: used.outputTokens,
      }))
      .reduce(sum, NO_TOKENS)
    const rest = combined(combined(total, this.seen, Math.max), this.billed, (all, billed) => all - billed)
    // For a model that it does not know, Claude Code makes up a price.
    const totalUsd = models.some(({ costBasis }) => costBasis === "unknown") ? null : (result?.total_cost_usd ?? null)
    const usage =
      this.programCall.options.price || totalUsd === null
        ? priced(rest, this.price ?? this.priceOf(""))
        : { ...rest, costUsd: Math.max(0, totalUsd - this.billedUsd) }
    if (Object.values(rest).some(Boolean) || (usage.costUsd ?? 0) > LEAST_USD) this.bill(usage)
  }

  /** Returns the user's own price if there is one, and else the list price of the model. */
  private priceOf(model: string): Price | null {
    return chooseModel(ANTHROPIC, { model, priceOf: () => this.programCall.options.price ?? undefined }).price
  }

  private close(): void {
    if (!this.response) return
    const { tokens } = this.response
    this.response = undefined
    this.seen = sum(this.seen, tokens)
    // Without a price, billing waits for the result, in which Claude Code may report the cost.
    if (this.price) this.bill(priced(tokens, this.price))
  }

  private bill(usage: Usage): void {
    this.billed = sum(this.billed, usage)
    this.billedUsd += usage.costUsd ?? 0
    this.programCall.hooks.onUsage(usage)
  }
}
