import { readFileSync } from "node:fs"
import { join } from "node:path"
import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import { parseJson } from "../json.ts"

export interface Profile {
  name: string
  baseUrl?: string
  /** Logging out removes a profile's tokens, but leaves the profile. */
  isLoggedOut?: boolean
}

/**
 * Finds the stored login that the SDK would use, without loading the SDK. Unless a variable names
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
  if (text !== undefined) return { name, ...parseProfile(text, file, join(folder, "credentials", `${name}.json`)) }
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

/** Whether a file holds a token that is still valid or can be renewed. */
function hasTokens(file: string): boolean {
  const { access_token, refresh_token, expires_at } = Object(parseJson(textOf(file) ?? ""))
  return Boolean(refresh_token || (access_token && !(expires_at && expires_at * 1000 < Date.now())))
}

function parseProfile(text: string, file: string, usualTokens: string): Omit<Profile, "name"> {
  try {
    const { base_url: url, authentication: login } = JSON.parse(text)
    const isLoggedOut = login?.type === "user_oauth" && !hasTokens(login.credentials_path ?? usualTokens)
    return { baseUrl: url ? new URL(url).href : undefined, isLoggedOut }
  } catch {
    throw new UserError(`${file} is not a usable Anthropic profile. Log in again, or set ANTHROPIC_API_KEY.`)
  }
}
