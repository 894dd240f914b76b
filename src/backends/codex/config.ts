import { readFileSync } from "node:fs"
import { join } from "node:path"
import { type Environment, homeOf } from "../../engine/base/environment.ts"
import { codeOf, messageOf, UserError } from "../../engine/base/errors.ts"
import { parseToml } from "../../engine/base/text/toml.ts"

export type TomlTable = Record<string, unknown>

export function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeOf(env), ".codex")
}

export function tableOf(value: unknown): TomlTable {
  return typeof value === "object" && value !== null ? (value as TomlTable) : {}
}

/** Reads the user's Codex configuration. Returns an error if the file exists but cannot be read. */
export function userConfig(env: Environment): TomlTable | Error {
  const path = join(codexHome(env), "config.toml")
  try {
    return parseToml(readFileSync(path, "utf8"), path)
  } catch (error) {
    if (error instanceof UserError) return error
    return codeOf(error) === "ENOENT" ? {} : new Error(`${path} cannot be read (${messageOf(error)}).`)
  }
}

/** Returns the model provider that the user has configured instead of OpenAI, if any. */
export function customProviderOf(config: TomlTable | Error): { name: string; table: TomlTable } | undefined {
  if (config instanceof Error) return undefined
  const name = config.model_provider
  if (typeof name !== "string" || name === "openai") return undefined
  return { name, table: tableOf(tableOf(config.model_providers)[name]) }
}
