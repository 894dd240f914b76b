import type { Usage } from "../../engine/schema/answer.ts"
import { NO_TOKENS, type Price, priced, type Tokens } from "../price.ts"
import type { ModelToolCall, StreamEvent } from "./provider.ts"

const CHARACTERS_PER_TOKEN = 4
const TOKENS_PER_UPDATE = 20

/** Collects the tool calls, search results and token counts of one response as it streams in. */
export class StreamedResponse {
  readonly calls: ModelToolCall[] = []
  readonly searchResults: { url: string; title: string }[][] = []
  readonly searchErrors: string[] = []
  hasBegun = false
  private counted = NO_TOKENS
  private isCountFinal = false
  private characters = 0
  private billedSearches = 0
  private nextUpdate = 0

  /** `promptEstimate` stands in for the count of input, which many servers send last and some never. */
  constructor(
    private readonly price: Price | null,
    private readonly promptEstimate = 0,
  ) {}

  add(event: StreamEvent): void {
    if ("delta" in event) this.characters += event.delta.length
    else if (event.type === "start") this.hasBegun = true
    else if (event.type === "call") this.calls.push(event.call)
    else if (event.type === "search-result") this.searchResults.push(event.pages)
    else if (event.type === "search-error") this.searchErrors.push(event.code)
    else if (event.type === "usage") {
      const { input, cacheRead, cacheWrite, output } = event.tokens
      this.counted = {
        input: input ?? this.counted.input,
        cacheRead: cacheRead ?? this.counted.cacheRead,
        cacheWrite: cacheWrite ?? this.counted.cacheWrite,
        output: output ?? this.counted.output,
      }
      this.billedSearches = event.searches ?? this.billedSearches
      this.isCountFinal ||= event.isFinal
    }
  }

  /** Whether the server has counted the prompt. No real prompt has zero tokens. */
  get hasCounts(): boolean {
    const { input, cacheRead, cacheWrite } = this.counted
    return input + cacheRead + cacheWrite > 0
  }

  /** Servers count output only at the end, so it is estimated until then, and for a response that broke off. */
  get tokens(): Tokens {
    const estimate = this.isCountFinal && this.hasCounts ? 0 : Math.ceil(this.characters / CHARACTERS_PER_TOKEN)
    const input = this.hasCounts ? this.counted.input : this.promptEstimate
    return { ...this.counted, input, output: Math.max(this.counted.output, estimate) }
  }

  /** The cost so far. A response that broke off has no count of searches, so its results are counted instead. */
  get usage(): Usage {
    return priced(this.tokens, this.price, this.billedSearches || this.searchResults.length)
  }

  /** Returns the usage if it has grown enough since the last update to be worth showing. */
  takeUsageUpdate(): Usage | undefined {
    const { output } = this.tokens
    if (output < this.nextUpdate) return undefined
    this.nextUpdate = output + TOKENS_PER_UPDATE
    return this.usage
  }
}
