import type { Price } from "../../engine/agents/cost.ts"
import type { ModelFamily } from "../../engine/schema/backend.ts"
import type { Effort } from "../../engine/schema/settings.ts"

export interface Model {
  id: string
  isKnown: boolean
  price: Price | null
  contextTokens: number | null
  maxOutputTokens: number
  thinking: "adaptive" | "budget" | null
  caches: boolean
  /** Only if the user set it. */
  effort?: Effort
}

/** What the user's configuration says, which beats what is known here. */
export interface Tuning {
  effort?: Effort
  priceOf?(id: string): Price | undefined
  contextTokens?: number
  maxOutputTokens?: number
}

type Facts = Omit<Model, "id" | "isKnown">

function known(input: number, output: number, cacheRead: number, longPrompt?: Price["longPrompt"]): Facts {
  const price = { input, output, cacheRead, longPrompt }
  return { price, contextTokens: 1_000_000, maxOutputTokens: 64_000, thinking: "adaptive", caches: true }
}

/** Anthropic's list prices of 10 December 2026. */
const MODELS = new Map<string, Facts>([
  ["claude-fable-5-2", known(8, 40, 0.2)],
  ["claude-opus-5-6", known(4, 20, 0.2)],
  ["claude-opus-5-5", known(4, 20, 0.2)],
  ["claude-sonnet-5-6", known(2, 10, 0.1)],
  ["claude-sonnet-5-5", known(2, 10, 0.1)],
  ["claude-haiku-5-5", known(0.1, 0.5, 0.01, { above: 100_000, factor: 5 })],
  ["claude-opus-4-8", known(5, 25, 0.5)],
  ["claude-sonnet-4-6", known(3, 15, 0.3)],
  ["claude-haiku-4-5", { ...known(1, 5, 0.1), contextTokens: 200_000, maxOutputTokens: 32_000, thinking: "budget" }],
])

const UNKNOWN: Facts = { price: null, contextTokens: null, maxOutputTokens: 16_000, thinking: null, caches: false }

const NEWEST = new Map([
  ["haiku", "claude-haiku-5-5"],
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
  ["fable", "claude-fable-5-2"],
])

/** The model that the user named, else the newest of the family that the workflow asks for. */
export function chooseModel(named: string | null, family: ModelFamily = "sonnet", tuning: Tuning = {}): Model {
  const name = named ?? family
  const id = NEWEST.get(name.toLowerCase()) ?? name
  const facts = MODELS.get(id.replace(/[-@]\d{8}$/, "")) ?? UNKNOWN
  const contextTokens = tuning.contextTokens ?? facts.contextTokens
  // Some servers refuse a request whose prompt and output could together outgrow the context.
  const room = Math.ceil((contextTokens ?? Number.POSITIVE_INFINITY) / 4)
  return {
    ...facts,
    id,
    isKnown: facts !== UNKNOWN,
    contextTokens,
    price: tuning.priceOf?.(id) ?? facts.price,
    maxOutputTokens: tuning.maxOutputTokens ?? Math.min(facts.maxOutputTokens, room),
    // A model that thinks on a budget rejects it.
    effort: facts.thinking === "budget" ? undefined : tuning.effort,
  }
}
