import type { Environment } from "../../engine/base/environment.ts"
import { addressIn, type Endpoint, keyIn } from "../api/endpoint.ts"
import { modelsNamedIn } from "./model-names.ts"
import { profileOf } from "./profile.ts"

export const HOSTED_URL = "https://api.anthropic.com"

/** Finds the endpoint that the ANTHROPIC_ variables or a stored login name. Returns undefined if there is none. */
export function findEndpoint(
  env: Environment,
  model: string | null,
  key: Endpoint["credential"],
): Endpoint | undefined {
  const credential = key ?? keyIn(env, "ANTHROPIC_API_KEY") ?? keyIn(env, "ANTHROPIC_AUTH_TOKEN") ?? null
  const baseUrl = env.ANTHROPIC_BASE_URL?.trim()
  const models = modelsNamedIn(env)
  const profile = credential ? undefined : profileOf(env, !baseUrl || URL.parse(baseUrl)?.origin === HOSTED_URL)
  if (!credential && !profile && !(baseUrl && (model || models))) return undefined
  return {
    baseUrl: baseUrlOf(addressIn(env, "ANTHROPIC_BASE_URL") ?? profile?.baseUrl ?? HOSTED_URL),
    credential,
    profile: profile?.name,
    isLoggedOut: profile?.isLoggedOut,
    models,
  }
}

/** Strips `/v1/messages`, which the SDK adds and which servers' manuals often print as part of the address. */
export function baseUrlOf(url: string): string {
  return url.replace(/(\/v1(\/messages)?)?\/*$/, "")
}
