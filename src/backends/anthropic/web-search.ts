import type { Failure, Observation } from "../../engine/schema/answer.ts"
import type { ModelResponse } from "./response.ts"
import type { Context } from "./send.ts"

const ANTHROPIC_HOST = "api.anthropic.com"
/** Servers word it in many ways, so any refusal of the request's form is worth one try without the tool. */
const REFUSAL = /\((400|422): |web.?search/i

/** Whether one conversation has the API's web search, and what that returned. An absence is always said. */
export class WebSearch {
  readonly observed: Observation[] = []
  isOffered: boolean
  private refusal: string | undefined
  private hasWorked = false
  private readonly errors = new Set<string>()

  constructor(private readonly context: Pick<Context, "call" | "hooks" | "model" | "endpoint">) {
    const { call, model } = context
    const isKnown = model.price !== null
    this.isOffered = isKnown && call.probes?.web === true
    if (call.probes?.web && !isKnown) this.say(`The web was not searched: ${model.id} is not known to have web search.`)
  }

  /** For the first request only, since the tools cannot change later. True if it should be sent again. */
  withdraws({ message }: Failure): boolean {
    if (!this.isOffered || !REFUSAL.test(message)) return false
    this.isOffered = false
    this.refusal = `The web was not searched: ${this.host} refused the web search tool.`
    return true
  }

  note(response: ModelResponse): void {
    for (const { content } of response.searchResults) {
      if (!Array.isArray(content)) {
        this.errors.add(content?.error_code ?? "unknown error")
        continue
      }
      this.hasWorked = true
      for (const { url, title } of content) this.observed.push({ kind: "url", source: url, text: title })
    }
  }

  /** When the answer is complete. */
  conclude(): void {
    if (this.refusal) this.say(this.refusal)
    if (!this.isOffered || this.hasWorked) return
    if (this.errors.size > 0) this.say(`Every web search of an agent failed (${[...this.errors].join(", ")}).`)
    // Another server may drop the tool without a word.
    else if (this.host !== ANTHROPIC_HOST)
      this.say(`An agent made no web search: ${this.host} is not Anthropic's API, and may have none.`)
  }

  private get host(): string {
    return new URL(this.context.endpoint.baseUrl).host
  }

  private say(caveat: string): void {
    this.context.hooks.onCaveat?.(caveat)
  }
}
