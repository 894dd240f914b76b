import { type Endpoint, keyIn } from "../backends/api/endpoint.ts"
import type { ProviderDefinition } from "../backends/api/provider.ts"
import { PROTOCOLS, PROVIDERS } from "../backends/providers.ts"
import { UserError } from "../engine/base/errors.ts"
import type { ConfigContext } from "./connect.ts"
import { keyName } from "./key-name.ts"
import type { ServerTable } from "./schema.ts"

export function serverTable(name: string, { user }: ConfigContext): ServerTable {
  return user.values.backends?.[name] ?? {}
}

/**
 * Returns the provider of a back end. A table with its own address is a server of its own, whatever its name, and
 * speaks the Messages API unless it names a protocol.
 */
export function providerFor(name: string, setup: ConfigContext): ProviderDefinition {
  const { base_url: url, protocol } = serverTable(name, setup)
  const builtIn = url ? undefined : PROVIDERS.get(name)
  if (!builtIn) return PROTOCOLS[protocol ?? "messages"]
  const isOpenAis = name === "openai" && (protocol === "chat" || protocol === "responses")
  return isOpenAis ? { ...builtIn, load: PROTOCOLS[protocol].load } : builtIn
}

/** Says how to give a built-in back end its credentials. */
export function missingCredentialAdvice(name: string, setup: ConfigContext): string {
  const { keyVariable, addressVariable } = providerFor(name, setup)
  const keyless = ["api", "openai"].includes(name) ? `, or set ${addressVariable} and name a model with --model` : ""
  return `Set ${keyVariable}${keyless}.`
}

/**
 * Finds where a back end's requests go. Returns undefined if a built-in one has no credential. A table with its own
 * address takes nothing from the vendor's environment variables, which were meant for another server.
 */
export function serverEndpoint(name: string, model: string | null, setup: ConfigContext): Endpoint | undefined {
  const { base_url: url, protocol } = serverTable(name, setup)
  const table = keyName("backends", name)
  const definition = providerFor(name, setup)
  const credential = keyOf(name, setup)
  const isBuiltIn = !url && PROVIDERS.has(name)
  const keepsProtocol = !protocol || name === (protocol === "messages" ? "api" : "openai")
  if (!url && !(isBuiltIn && keepsProtocol)) {
    throw new UserError(`${setup.user.name}: ${table}.base_url is missing. Set it to the server's address.`)
  }
  if (url && !model && (!credential || definition.modelAdvice)) {
    throw new UserError(
      `${setup.user.name}: ${table}.model is missing. Name the server's model there, or with --model.`,
    )
  }
  if (url) return { baseUrl: definition.baseUrlOf(url), credential, table }
  if (model || !definition.modelAdvice) return definition.findEndpoint(setup.env, model, credential)
  throw new UserError(
    `The back end ${name} needs a model. ${definition.modelAdvice} with --model, or in ${table}.model.`,
  )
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
