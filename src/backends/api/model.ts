import type { ModelSize } from "../../engine/schema/backend.ts"
import type { Effort } from "../../engine/schema/settings.ts"
import type { Price } from "../price.ts"
import type { Endpoint } from "./endpoint.ts"
import type { ProviderDefinition } from "./provider.ts"

/** What a provider knows of a model. */
export interface ModelFacts {
  id: string
  /** Whether the provider lists the model. An unlisted one may be a small model on a local server. */
  isKnown: boolean
  price: Price | null
  contextTokens: number | null
  maxOutputTokens: number
  /** Whether the server caches the prefix that requests share. */
  caches: boolean
  /** The model that gets a call which this one has refused. */
  afterRefusal?: string
}

/** A model with the user's settings applied. */
export interface Model extends ModelFacts {
  effort?: Effort
}

/** The user's settings for a model, which beat what the provider knows. */
export interface ModelSettings {
  endpoint?: Endpoint
  model?: string | null
  effort?: Effort
  priceOf?(id: string): Price | undefined
  contextTokens?: number
  maxOutputTokens?: number
}

export function unknownModel(id: string): ModelFacts {
  return { id, isKnown: false, price: null, contextTokens: null, maxOutputTokens: 16_000, caches: false }
}

/** Chooses the model that the user named, or else one of the size that the workflow asks for. */
export function chooseModel(
  definition: ProviderDefinition,
  settings: ModelSettings,
  size: ModelSize = "standard",
): Model {
  const facts = definition.findModel(settings.model ?? null, size, settings.endpoint)
  const price = settings.priceOf?.(facts.id) ?? facts.price
  const contextTokens = settings.contextTokens ?? facts.contextTokens
  // Output gets at most a quarter of the context: some servers refuse a request that could outgrow it.
  const room = Math.ceil((contextTokens ?? Number.POSITIVE_INFINITY) / 4)
  return {
    ...facts,
    contextTokens,
    price: price && { ...definition.surcharges, ...price },
    maxOutputTokens: settings.maxOutputTokens ?? Math.min(facts.maxOutputTokens, room),
    effort: settings.effort,
  }
}
