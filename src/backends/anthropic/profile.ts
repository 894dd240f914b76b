import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"

export interface Profile {
  name: string
  baseUrl?: string
}

/**
 * Finds the stored login that the SDK would use, without loading the SDK or reading its tokens. Unless a variable names
 * it, a login counts only for Anthropic's own API, since it was not meant for a server that needs no key.
 */
export function profileOf(env: Environment, isHosted: boolean): Profile | undefined {
  const named = env.ANTHROPIC_PROFILE?.trim()
  const hasToken = env.ANTHROPIC_IDENTITY_TOKEN_FILE || env.ANTHROPIC_IDENTITY_TOKEN
  if (!named && hasToken && env.ANTHROPIC_FEDERATION_RULE_ID && env.ANTHROPIC_ORGANIZATION_ID) {
    return { name: "federation" }
  }
  const folder = folderOf(env)
  if (!folder || !(named || isHosted)) return undefined
  const name = named || textOf(join(folder, "active_config"))?.trim() || "default"
  const file = join(folder, "configs", `${name}.json`)
  const text = textOf(file)
  if (text !== undefined) return { name, baseUrl: baseUrlIn(text, file) }
  if (!named) return undefined
  throw new UserError(`ANTHROPIC_PROFILE names ${file}, which cannot be read. Name another profile, or unset it.`)
}

function folderOf({ ANTHROPIC_CONFIG_DIR, XDG_CONFIG_HOME, HOME }: Environment): string | undefined {
  const configHome = XDG_CONFIG_HOME || (HOME && join(HOME, ".config"))
  return ANTHROPIC_CONFIG_DIR || (configHome && join(configHome, "anthropic"))
}

function textOf(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8")
  } catch {
    return undefined
  }
}

function baseUrlIn(text: string, file: string): string | undefined {
  try {
    const { base_url: url } = JSON.parse(text)
    return url ? new URL(url).href : undefined
  } catch {
    throw new UserError(`${file} is not a usable Anthropic profile. Log in again, or set ANTHROPIC_API_KEY.`)
  }
}
