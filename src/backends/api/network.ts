import type { Environment } from "../../engine/base/environment.ts"

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>

export function isLoopback(url: string): boolean {
  return LOOPBACK.test(new URL(url).hostname)
}

/**
 * Sends a request to a model server. A server on this machine is never reached through a proxy, which would see the
 * key and the code. Bun's own time limit is off, since a local model may read a prompt for more than five minutes.
 */
export const serverFetch: Fetch = (input, init) => {
  const isLocal = isLoopback(input instanceof Request ? input.url : String(input))
  return fetch(input, { ...init, timeout: false, ...(isLocal && { proxy: false }) } as RequestInit)
}

/** Names the variable whose proxy carries requests to this address, if there is one. */
export function proxyVariable(url: string, env: Environment = process.env): string | undefined {
  const { protocol, hostname, host } = new URL(url)
  const exempt = (env.no_proxy || env.NO_PROXY || "").split(",").map((entry) => entry.trim().replace(/^\*?\./, ""))
  const isExempt = exempt.some((entry) => ["*", host, hostname].includes(entry) || hostname.endsWith(`.${entry}`))
  if (isExempt || isLoopback(url)) return undefined
  const name = `${protocol.slice(0, -1)}_proxy`
  return [name, name.toUpperCase()].find((variable) => env[variable])
}
