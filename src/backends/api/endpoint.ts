import type { Environment } from "../../engine/base/environment.ts"
import { UserError } from "../../engine/base/errors.ts"
import type { ProviderDefinition } from "./provider.ts"

/** Where requests go, and with which credential. */
export interface Endpoint {
  baseUrl: string
  /** The key, and the environment variable or setting that holds it. Null for a login, or if no key is needed. */
  credential: { variable: string; value: string } | null
  /** The name of a stored login that the SDK reads and renews. */
  profile?: string
  isLoggedOut?: boolean
  /** Where a cloud runs the model. Its SDK finds the cloud's own credentials unless there is a key. */
  cloud?: { region: string; project?: string; isGateway: boolean }
  /** Whether the account and the headers in the OPENAI_ variables were meant for this server. */
  usesOpenAiVariables?: boolean
  /** The models that the environment names for this server, by family or as `default`. */
  models?: Record<string, string>
  /** The table of the user's file that gave the address, such as `backends.local`. */
  table?: string
}

/** An endpoint together with the provider that speaks to it. */
export interface Connection {
  endpoint: Endpoint
  definition: ProviderDefinition
}

/** Reads a key from an environment variable. Returns undefined if the variable is not set. */
export function keyIn(env: Environment, variable: string): Endpoint["credential"] | undefined {
  const value = env[variable]?.trim()
  if (!value) return undefined
  if (/[^ -~]/.test(value)) throw new UserError(`${variable} holds a character that no key has. Copy the key again.`)
  return { variable, value }
}

/** Reads a server's address from an environment variable. Returns undefined if the variable is not set. */
export function addressIn(env: Environment, variable: string): string | undefined {
  const address = env[variable]?.trim()
  if (!address || /^https?:$/.test(URL.parse(address)?.protocol ?? "")) return address || undefined
  throw new UserError(`${variable} is not an http:// or https:// address. Correct it or unset it.`)
}

/** Finds the endpoint of a vendor that always needs a key. Returns undefined if there is no key. */
export function keyedEndpoint(
  { keyVariable, addressVariable, baseUrlOf }: ProviderDefinition,
  env: Environment,
  key: Endpoint["credential"],
  hostedUrl: string,
): Endpoint | undefined {
  const credential = key ?? keyIn(env, keyVariable)
  return credential ? { baseUrl: baseUrlOf(addressIn(env, addressVariable) ?? hostedUrl), credential } : undefined
}

export function isKeyless({ credential, profile, cloud }: Endpoint): boolean {
  return !credential && !profile && !cloud
}

/** Names the setting to change when the address is wrong. */
export function addressSetting({ endpoint, definition }: Connection): string {
  return endpoint.table ? `${endpoint.table}.base_url` : definition.addressVariable
}

/** Says what to do when the server refuses the credential. */
export function credentialAdvice({ endpoint, definition: { keyVariable, loginAdvice } }: Connection): string {
  const { credential, profile, table } = endpoint
  if (loginAdvice && !credential) return loginAdvice
  if (profile) return `Log in again for the profile ${profile}, or set ${keyVariable}`
  return `Set ${credential?.variable ?? (table ? `${table}.api_key` : keyVariable)} to a valid key`
}

/** Lists the secrets to hide in an error: a server may quote the key, and a URL may hold a password. */
export function endpointSecrets({ baseUrl, credential }: Endpoint): (string | undefined)[] {
  return [credential?.value, new URL(baseUrl).password]
}
