import { UserError } from "../../engine/errors.ts"

export type Environment = Record<string, string | undefined>

export interface Endpoint {
  baseUrl: string
  /** Null for a server that needs none. */
  credential: { variable: "ANTHROPIC_API_KEY" | "ANTHROPIC_AUTH_TOKEN"; value: string } | null
}

function credentialOf(env: Environment): Endpoint["credential"] {
  for (const variable of ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"] as const) {
    const value = env[variable]?.trim()
    if (!value) continue
    if (/[^ -~]/.test(value)) throw new UserError(`${variable} holds a character that no key has. Copy the key again.`)
    return { variable, value }
  }
  return null
}

/** Where requests would go, or undefined if the environment names no usable API. */
export function endpointOf(env: Environment, model: string | null): Endpoint | undefined {
  const credential = credentialOf(env)
  const baseUrl = env.ANTHROPIC_BASE_URL?.trim()
  if (!credential && !(baseUrl && model)) return undefined
  if (baseUrl && !/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? "")) {
    throw new UserError("ANTHROPIC_BASE_URL is not an http:// or https:// address. Correct it or unset it.")
  }
  return { baseUrl: baseUrl || "https://api.anthropic.com", credential }
}

/** A server may quote the key in its error, and a URL may hold a password. */
export function withoutSecrets(text: string, { baseUrl, credential }: Endpoint): string {
  const secrets = [credential?.value ?? "", new URL(baseUrl).password].filter((secret) => secret.length >= 4)
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text)
}
