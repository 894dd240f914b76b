import { type ApiOptions, apiBackend } from "../backends/api/backend.ts"
import { chooseModel } from "../backends/api/model.ts"
import type { Price } from "../backends/price.ts"
import { PROVIDERS } from "../backends/providers.ts"
import type { Environment } from "../engine/base/environment.ts"
import { UserError } from "../engine/base/errors.ts"
import type { Backend, BackendInfo } from "../engine/schema/backend.ts"
import type { Effort } from "../engine/schema/settings.ts"
import type { UserFile } from "./files.ts"
import { isProgram, PROGRAM_NAMES, PROGRAMS, type ProgramName, programPath, statusOf } from "./programs.ts"
import { missingCredentialAdvice, providerFor, serverEndpoint, serverTable } from "./servers.ts"

/** What choosing a back end depends on. */
export interface ConfigContext {
  /** The repository under review. Programs inside it are never run. */
  root: string
  env: Environment
  user: UserFile
  /**
   * If this is given, the choice of a back end does not wait for logins. It is called when a login could change the
   * choice.
   */
  onGuess?(): void
}

/** Where an agent runs. Null leaves the choice to the workflow or the back end. */
export interface Route {
  backend: string
  model: string | null
  effort: Effort | null
}

export function backendNames({ user }: ConfigContext): string[] {
  return [...new Set(["api", ...PROGRAM_NAMES, ...PROVIDERS.keys(), ...Object.keys(user.values.backends ?? {})])]
}

/**
 * Picks the default back end: the API if it has credentials, else `claude` or `codex`, preferring one that is logged
 * in.
 */
export async function firstAvailable(model: string | null, setup: ConfigContext): Promise<string | undefined> {
  const api = serverEndpoint("api", model ?? serverTable("api", setup).model ?? null, setup)
  if (api && !api.isLoggedOut) return "api"
  const installed = PROGRAM_NAMES.flatMap((name) => {
    const program = programPath(name, setup)
    return program ? { name, program } : []
  })
  if (installed.length > 1) setup.onGuess?.()
  for (const { name, program } of installed.length > 1 && !setup.onGuess ? installed : []) {
    if ((await statusOf(name, program, setup)).loggedIn !== false) return name
  }
  // If the back end is logged out, its first call says how to log in.
  return installed[0]?.name ?? (api && "api")
}

/** Opens a route's back end. `patience` is how long a request to a server waits in all while the server is busy. */
export async function connect(route: Route, setup: ConfigContext, patience?: number): Promise<Backend> {
  if (isProgram(route.backend)) return connectProgram(route.backend, route, setup)
  const options = serverOptions(route, setup)
  return apiBackend({ ...options, timing: { ...options.timing, patience } })
}

async function connectProgram(name: ProgramName, { model, effort }: Route, setup: ConfigContext): Promise<Backend> {
  const program = programPath(name, setup)
  if (!program) throw new UserError(`The back end ${name} is not on PATH. Install it: ${PROGRAMS[name].install}`)
  // Only the program knows whether its login is a subscription or a key. It is asked in the background.
  let billing: BackendInfo["billing"] | undefined
  void statusOf(name, program, setup).then((status) => {
    if (status.loggedIn) billing = status.billing
  })
  const open = await PROGRAMS[name].backend()
  const price = model ? priceOf(model, setup) : undefined
  const seconds = setup.user.values.backends?.[name]?.timeout_seconds
  return open({
    program,
    env: setup.env,
    model,
    effort,
    price,
    billing: () => billing,
    timing: seconds ? { idle: seconds * 1000 } : {},
  })
}

export function serverOptions({ backend: name, model, effort }: Route, setup: ConfigContext): ApiOptions {
  const endpoint = serverEndpoint(name, model, setup)
  if (!endpoint) throw new UserError(`The back end ${name} has no credentials. ${missingCredentialAdvice(name, setup)}`)
  const table = serverTable(name, setup)
  return {
    name,
    endpoint,
    definition: providerFor(name, setup),
    model,
    effort: effort ?? undefined,
    priceOf: (id) => priceOf(id, setup),
    contextTokens: table.context_tokens,
    maxOutputTokens: table.max_output_tokens,
    timing: table.timeout_seconds ? { idle: table.timeout_seconds * 1000 } : {},
  }
}

/** Returns what a model costs on a back end: the user's own price, or else the provider's. */
export function modelPrice(backend: string, model: string, setup: ConfigContext): Price | null {
  const endpoint = isProgram(backend) ? undefined : serverEndpoint(backend, model, setup)
  return chooseModel(providerFor(backend, setup), { model, endpoint, priceOf: () => priceOf(model, setup) }).price
}

function priceOf(id: string, { user }: ConfigContext): Price | undefined {
  const { prices = {} } = user.values
  const price = Object.hasOwn(prices, id) ? prices[id] : undefined
  return price && { input: price.input, output: price.output, cacheRead: price.cache_read ?? price.input }
}
