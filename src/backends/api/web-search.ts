import type { Failure, Observation } from "../../engine/schema/answer.ts"
import type { StreamedResponse } from "./response.ts"
import type { LoopContext } from "./send.ts"

/** Matches a refusal of the search tool. Servers word it in many ways, so any invalid request counts. */
const REFUSAL = /\((400|422): |web.?search/i

/** Tracks whether a call is offered the vendor's web search and what it found. A missing search becomes a caveat. */
export class WebSearch {
  readonly observed: Observation[] = []
  isOffered: boolean
  private refusal: string | undefined
  private hasWorked = false
  private readonly errors = new Set<string>()

  constructor(private readonly context: LoopContext) {
    const { call, model, definition } = context
    const isKnown = definition.webSearchHost !== undefined && model.price !== null
    this.isOffered = isKnown && call.web !== undefined
    if (!isKnown) this.addCaveat(`The web was not searched: ${model.id} is not known to have web search.`)
  }

  /** Stops offering the tool if the server refused it, and returns true if the request should be sent again. */
  withdrawIfRefused({ message }: Failure): boolean {
    if (!this.isOffered || !REFUSAL.test(message)) return false
    this.isOffered = false
    this.refusal = `The web was not searched: ${this.host} refused the web search tool.`
    return true
  }

  record({ searchResults, searchErrors }: StreamedResponse): void {
    for (const code of searchErrors) this.errors.add(code)
    this.hasWorked ||= searchResults.length > 0
    for (const { url, title } of searchResults.flat()) this.observed.push({ kind: "url", source: url, text: title })
  }

  /** Adds a caveat to the report if the search was refused or never worked. Call it once the answer is complete. */
  reportCaveats(): void {
    const { vendor, webSearchHost } = this.context.definition
    if (this.refusal) this.addCaveat(this.refusal)
    if (!this.isOffered || this.hasWorked) return
    if (this.errors.size > 0) this.addCaveat(`Every web search of an agent failed (${[...this.errors].join(", ")}).`)
    // Another server may drop the tool silently.
    else if (this.host !== webSearchHost)
      this.addCaveat(`An agent made no web search: ${this.host} is not ${vendor}'s API, and may have none.`)
  }

  private get host(): string {
    return new URL(this.context.endpoint.baseUrl).host
  }

  private addCaveat(caveat: string): void {
    if (this.context.call.web === "expected") this.context.hooks.onCaveat?.(caveat)
  }
}
