import { readFileSync } from "node:fs"
import { join } from "node:path"
import { claudeFolder, type Environment } from "../../engine/base/environment.ts"
import type { ModelSize } from "../../engine/schema/backend.ts"
import { FAMILY_OF_SIZE } from "../anthropic/models.ts"
import { parseJson } from "../json.ts"
import type { ProgramOptions } from "../program/options.ts"

export type ClaudeSettings = Record<string, unknown>

const OTHER_SERVER = /^(ANTHROPIC_BASE_URL|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/
const ALIAS = /^(default|best|haiku|sonnet|opus|opusplan|fable)(\[\w+\])?$/i

/** Reads the user's own settings of Claude Code. A file that cannot be read counts as empty. */
export function userSettings(env: Environment): ClaudeSettings {
  try {
    return Object(parseJson(readFileSync(join(claudeFolder(env), "settings.json"), "utf8")))
  } catch {
    return {}
  }
}

/** Returns the variables that Claude Code will see. Those in its settings override the environment. */
export function effectiveEnvironment(env: Environment, settings: ClaudeSettings): Environment {
  const own = Object.entries(Object(settings.env)).map(([name, value]) => [name, String(value)])
  return { ...env, ...Object.fromEntries(own) }
}

/**
 * Chooses the model for a call. Unless the user names one, the workflow's size decides, in the terms that Claude Code
 * is set up with, since a gateway or a cloud account may serve no other model.
 */
export function modelFor(options: ProgramOptions, settings: ClaudeSettings, size: ModelSize = "standard"): string {
  const env = effectiveEnvironment(options.env, settings)
  const pinned = (alias: string): string | undefined => env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`]
  const isElsewhere = Object.entries(env).some(([name, value]) => value && OTHER_SERVER.test(name))
  const saved = isElsewhere && typeof settings.model === "string" && !ALIAS.test(settings.model) && settings.model
  const family = FAMILY_OF_SIZE[size]
  const name = options.model || (size !== "standard" && pinned(family)) || env.ANTHROPIC_MODEL || saved || family
  return pinned(name) || name
}
