import { type Endpoint, keyIn } from "../backends/api/endpoint.ts"
import { PROVIDERS, providerFor } from "../backends/providers.ts"
import { UserError } from "../engine/base/errors.ts"
import type { ConfigContext } from "./connect.ts"
import { keyName } from "./key-name.ts"
import type { ServerTable } from "./schema.ts"

export function serverTable(name: string, { user }: ConfigContext): ServerTable {
  return user.values.backends?.[name] ?? {}
}

/** Says how to give a built-in back end its credentials. */
export function missingCredentialAdvice(name: string): string {
  const { keyVariable, addressVariable } = providerFor(name)
  return `Set ${keyVariable}, or set ${addressVariable} and name a model with --model.`
}

/**
 * Finds where a back end's requests go. Returns undefined if a built-in one has no credential. A table with its own
 * address takes nothing from the vendor's environment variables, which were meant for another server.
 */
export function serverEndpoint(name: string, model: string | null, setup: ConfigContext): Endpoint | undefined {
  const { base_url: url } = serverTable(name, setup)
  const table = keyName("backends", name)
  const credential = keyOf(name, setup)
  if (PROVIDERS.has(name) && !url) return providerFor(name).findEndpoint(setup.env, model, credential)
  if (!url) throw new UserError(`${setup.user.name}: ${table}.base_url is missing. Set it to the server's address.`)
  if (!credential && !model) {
    throw new UserError(
      `${setup.user.name}: ${table}.model is missing. Name the server's model there, or with --model.`,
    )
  }
  return { baseUrl: providerFor(name).baseUrlOf(url), credential, table }
}

function keyOf(name: string, setup: ConfigContext): Endpoint["credential"] {
  const { api_key: value, api_key_env: variable } = serverTable(name, setup)
  const table = keyName("backends", name)
  const refuse = (problem: string): never => {
    throw new UserError(`${setup.user.name}: ${table}.api_key_env ${problem}`)
  }
  if (value && variable) refuse("and api_key are both set. Keep one.")
  if (value) return { variable: `${table}.api_key`, value }
  if (!variable) return null
  // A key pasted here by mistake may look like a name, so only a name with a word break is repeated.
  const shown = variable.includes("_") ? variable : "a variable"
  return keyIn(setup.env, variable) ?? refuse(`names ${shown}, which is not set. Export the key in it.`)
}
