import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import { profileOf } from "./profile.ts"

export interface Endpoint {
  baseUrl: string
  /** `variable` is the environment variable or the setting that holds it. Null for a login, or where none is needed. */
  credential: { variable: string; value: string } | null
  /** The name of a login that the SDK keeps and renews. */
  profile?: string
  /** The table of the user's file that gave the address, such as `backends.local`. */
  table?: string
}

const HOSTED_URL = "https://api.anthropic.com"

/** Undefined if the variable is not set. */
export function keyIn(env: Environment, variable: string): Endpoint["credential"] | undefined {
  const value = env[variable]?.trim()
  if (!value) return undefined
  if (/[^ -~]/.test(value)) throw new UserError(`${variable} holds a character that no key has. Copy the key again.`)
  return { variable, value }
}

/** Where requests would go, or undefined if the environment names no usable API. */
export function endpointOf(env: Environment, model: string | null, key?: Endpoint["credential"]): Endpoint | undefined {
  const credential = key ?? keyIn(env, "ANTHROPIC_API_KEY") ?? keyIn(env, "ANTHROPIC_AUTH_TOKEN") ?? null
  const baseUrl = env.ANTHROPIC_BASE_URL?.trim()
  const profile = credential ? undefined : profileOf(env, !baseUrl || URL.parse(baseUrl)?.origin === HOSTED_URL)
  if (!credential && !profile && !(baseUrl && model)) return undefined
  if (baseUrl && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? "")) {
    throw new UserError("ANTHROPIC_BASE_URL is not an http:// or https:// address. Correct it or unset it.")
  }
  return { baseUrl: rootOf(baseUrl || profile?.baseUrl || HOSTED_URL), credential, profile: profile?.name }
}

/** The SDK adds `/v1/messages`, which servers' manuals often print as part of the address. */
export function rootOf(url: string): string {
  return url.replace(/(\/v1(\/messages)?)?\/*$/, "")
}

export function isKeyless({ credential, profile }: Endpoint): boolean {
  return !credential && !profile
}

/** What to change when the address is wrong. */
export function addressSetting({ table }: Endpoint): string {
  return table ? `${table}.base_url` : "ANTHROPIC_BASE_URL"
}

/** What to do when the server turns the credential down. */
export function credentialAdvice({ credential, profile, table }: Endpoint): string {
  if (profile) return `Log in again for the profile ${profile}, or set ANTHROPIC_API_KEY`
  return `Set ${credential?.variable ?? (table ? `${table}.api_key` : "ANTHROPIC_API_KEY")} to a valid key`
}

/** A server may quote the key in its error, and a URL may hold a password. */
export function keysOf({ baseUrl, credential }: Endpoint): (string | undefined)[] {
  return [credential?.value, new URL(baseUrl).password]
}
