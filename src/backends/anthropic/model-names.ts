import type { Environment } from "../../engine/base/environment.ts"
import { type ModelFacts, unknownModel } from "../api/model.ts"
import type { ProviderDefinition } from "../api/provider.ts"
import { listedModel } from "../price-table.ts"
import { claudeModel, FAMILY_OF_SIZE, NEWEST_OF_FAMILY } from "./models.ts"

/** Claude Code's own aliases, which no server knows. */
const ALIASES = new Map([
  ["default", ""],
  ["best", "opus"],
  ["opusplan", "sonnet"],
])

/** Reads the models that Claude Code's variables name, by family. `default` is for ANTHROPIC_MODEL. */
export function modelsNamedIn(env: Environment): Record<string, string> | undefined {
  const given: [string, string | undefined][] = [
    ["default", env.ANTHROPIC_MODEL],
    ["haiku", env.ANTHROPIC_SMALL_FAST_MODEL],
    ...[...NEWEST_OF_FAMILY.keys()].map((family): [string, string | undefined] => {
      return [family, env[`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`]]
    }),
  ]
  const named = given.flatMap(([family, value = ""]) => {
    // To Claude Code, `[1m]` asks for the long context. It is no part of the id.
    const name = value.trim().replace(/\[1m\]$/i, "")
    const id = ALIASES.get(name) ?? name
    return id ? [[family, id]] : []
  })
  return named.length > 0 ? Object.fromEntries(named) : undefined
}

/**
 * Makes the look-up of models for a platform that serves Claude, where ids begin with `prefix`. A family stands for the
 * model that the environment names for it, or else for its newest.
 */
export function modelFinder(prefix = ""): ProviderDefinition["findModel"] {
  return (named, size, endpoint): ModelFacts => {
    const models = new Map(Object.entries(endpoint?.models ?? {}))
    const family = FAMILY_OF_SIZE[size]
    const prefersFamily = size !== "standard" && models.has(family)
    const name = named ?? (prefersFamily ? family : (models.get("default") ?? family))
    const newest = NEWEST_OF_FAMILY.get(name.toLowerCase())
    const id = newest ? (models.get(name.toLowerCase()) ?? prefix + newest) : name
    return claudeModel(id) ?? { ...unknownModel(id), price: listedModel(id, { url: endpoint?.baseUrl })?.price ?? null }
  }
}
