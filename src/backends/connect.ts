import type { Backend } from "../engine/agents/backend.ts"
import { UserError } from "../engine/errors.ts"
import { anthropicBackend } from "./anthropic/backend.ts"
import { type Environment, endpointOf } from "./anthropic/endpoint.ts"

export interface BackendChoice {
  backend: string | null
  model: string | null
}

/** The back end that was asked for, else the first that is available, else undefined. */
export async function connect(choice: BackendChoice, env: Environment): Promise<Backend | undefined> {
  if (choice.backend !== null && choice.backend !== "api") {
    throw new UserError(`--backend ${choice.backend} is not supported. Use --backend api.`)
  }
  const endpoint = endpointOf(env, choice.model)
  if (endpoint) return anthropicBackend(endpoint, choice.model)
  if (choice.backend === null) return undefined
  throw new UserError(
    "--backend api has no credentials. Set ANTHROPIC_API_KEY, or set ANTHROPIC_BASE_URL and name a model with --model.",
  )
}
