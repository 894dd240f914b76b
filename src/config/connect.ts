import { apiBackend } from "../backends/api/backend.ts"
import { chooseModel } from "../backends/api/model.ts"
import type { Price } from "../backends/price.ts"
import { PROVIDERS, providerFor } from "../backends/providers.ts"
import type { Environment } from "../engine/base/environment.ts"
import { UserError } from "../engine/base/errors.ts"
import type { Backend, BackendInfo } from "../engine/schema/backend.ts"
import type { Effort } from "../engine/schema/settings.ts"
import type { UserFile } from "./files.ts"
import { isProgram, PROGRAM_NAMES, PROGRAMS, type ProgramName, programPath, statusOf } from "./programs.ts"
import { missingCredentialAdvice, serverEndpoint, serverTable } from "./servers.ts"

export interface Setup {
  /** The repository under review, in which no program is looked for. */
  root: string
  env: Environment
  user: UserFile
  /** If given, no login is waited for. It is called when one could have changed the choice of a back end. */
  onGuess?(): void
}

/** Where an agent runs. Null leaves the choice to the workflow or the back end. */
export interface Route {
  backend: string
  model: string | null
  effort: Effort | null
}

export function backendNames({ user }: Setup): string[] {
  return [...new Set([...PROVIDERS.keys(), ...PROGRAM_NAMES, ...Object.keys(user.values.backends ?? {})])]
}

/** API credentials, then `claude`, then `codex`; of the two, one that is not logged out. */
export async function firstAvailable(model: string | null, setup: Setup): Promise<string | undefined> {
  if (serverEndpoint("api", model ?? serverTable("api", setup).model ?? null, setup)) return "api"
  const installed = PROGRAM_NAMES.flatMap((name) => {
    const program = programPath(name, setup)
    return program ? { name, program } : []
  })
  if (installed.length > 1) setup.onGuess?.()
  for (const { name, program } of installed.length > 1 && !setup.onGuess ? installed : []) {
    if ((await statusOf(name, program, setup)).loggedIn !== false) return name
  }
  // Its first call will say how to log in.
  return installed[0]?.name
}

export async function connect(route: Route, setup: Setup): Promise<Backend> {
  return isProgram(route.backend) ? connectProgram(route.backend, route, setup) : connectServer(route, setup)
}

async function connectProgram(name: ProgramName, { model, effort }: Route, setup: Setup): Promise<Backend> {
  const program = programPath(name, setup)
  if (!program) throw new UserError(`The back end ${name} is not on PATH. Install it: ${PROGRAMS[name].install}`)
  // Only the program knows whether its stored login is a subscription or a key. No agent waits to hear that.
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

function connectServer({ backend: name, model, effort }: Route, setup: Setup): Backend {
  const endpoint = serverEndpoint(name, model, setup)
  if (!endpoint) throw new UserError(`The back end ${name} has no credentials. ${missingCredentialAdvice(name)}`)
  const table = serverTable(name, setup)
  return apiBackend({
    name,
    endpoint,
    definition: providerFor(name),
    model,
    effort: effort ?? undefined,
    priceOf: (id) => priceOf(id, setup),
    contextTokens: table.context_tokens,
    maxOutputTokens: table.max_output_tokens,
    timing: table.timeout_seconds ? { idle: table.timeout_seconds * 1000 } : {},
  })
}

/** Returns what a model costs on a back end: the user's own price, or else the provider's. */
export function modelPrice(backend: string, model: string, setup: Setup): Price | null {
  return chooseModel(providerFor(backend), { model, priceOf: () => priceOf(model, setup) }).price
}

function priceOf(id: string, { user }: Setup): Price | undefined {
  const { prices = {} } = user.values
  const price = Object.hasOwn(prices, id) ? prices[id] : undefined
  return price && { input: price.input, output: price.output, cacheRead: price.cache_read ?? price.input }
}
