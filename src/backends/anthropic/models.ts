import type { ModelFamily } from "../../engine/agents/backend.ts"
import type { Price } from "../../engine/agents/cost.ts"

export interface Model {
  id: string
  price: Price | null
  contextTokens: number | null
  maxOutputTokens: number
  thinking: "adaptive" | "budget" | null
  caches: boolean
}

type Facts = Omit<Model, "id">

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
export function chooseModel(named: string | null, family: ModelFamily = "sonnet"): Model {
  const name = named ?? family
  const id = NEWEST.get(name.toLowerCase()) ?? name
  return { id, ...(MODELS.get(id.replace(/[-@]\d{8}$/, "")) ?? UNKNOWN) }
}
