import { credentialAdvice, type Endpoint } from "../backends/api/endpoint.ts"
import { isLoopback, serverFetch } from "../backends/api/network.ts"
import { connectionFault } from "../backends/api/transport.ts"
import { policyProblem } from "../backends/codex/policy.ts"
import { versionOf } from "../backends/program/query.ts"
import { messageOf } from "../engine/base/errors.ts"
import { backendNames, type ConfigContext, type Route } from "./connect.ts"
import { isProgram, PROGRAMS, type ProgramName, programPath, statusOf } from "./programs.ts"
import { missingCredentialAdvice, providerFor, serverEndpoint, serverTable } from "./servers.ts"
import { detectedVendors } from "./vendors.ts"

export interface Health {
  name: string
  ready: boolean
  /** The server's host, or the program with its version. */
  location: string | null
  /** Whose login it is, or where the key comes from. Never the key. */
  account: string | null
  remedy: string | null
}

const PROBE_MS = 3000

/** Checks the default back ends, and every other that is used, configured or named by the environment. */
export function checkBackends(setup: ConfigContext, used: readonly Route[]): Promise<Health[]> {
  const present = [
    ...["api", ...Object.keys(setup.user.values.backends ?? {})],
    ...used.map(({ backend }) => backend),
    ...detectedVendors(setup.env).map(({ name }) => name),
  ]
  const names = backendNames(setup).filter((name) => isProgram(name) || present.includes(name))
  const modelOf = (name: string): string | null => used.find(({ backend }) => backend === name)?.model ?? null
  return Promise.all(
    names.map(async (name) => {
      const found = await (isProgram(name) ? program(name, setup) : server(name, modelOf(name), setup)).catch(
        (error): Partial<Health> => ({ remedy: messageOf(error) }),
      )
      return { name, ready: !found.remedy, location: null, account: null, remedy: null, ...found }
    }),
  )
}

async function program(name: ProgramName, setup: ConfigContext): Promise<Partial<Health>> {
  const { install, login } = PROGRAMS[name]
  const path = programPath(name, setup)
  if (!path) return { remedy: `Not on PATH. Install it: ${install}` }
  const asked = { program: path, env: setup.env, root: setup.root }
  const [version, { loggedIn, account, billing }, policyFault] = await Promise.all([
    versionOf(asked),
    statusOf(name, path, setup),
    name === "codex" ? policyProblem(asked, setup.root) : undefined,
  ])
  if (!version && !loggedIn) return { location: path, remedy: `It does not start. Install it again: ${install}` }
  const location = version ? `${path} ${version}` : path
  if (loggedIn === false) return { location, remedy: `Not logged in. Run: ${login}` }
  if (policyFault) return { location, remedy: `${policyFault}.` }
  if (loggedIn === null) return { location, account: "it did not say whether it is logged in" }
  return { location, account: account ? `${account} (${billing})` : billing }
}

async function server(name: string, model: string | null, setup: ConfigContext): Promise<Partial<Health>> {
  const endpoint = serverEndpoint(name, model ?? serverTable(name, setup).model ?? null, setup)
  if (!endpoint) return { remedy: `No credentials. ${missingCredentialAdvice(name, setup)}` }
  const { origin } = new URL(endpoint.baseUrl)
  if (endpoint.isLoggedOut) {
    return {
      location: origin,
      remedy: `Logged out. ${credentialAdvice({ endpoint, definition: providerFor(name, setup) })}.`,
    }
  }
  const remedy = isLoopback(origin) ? await whyUnreachable(origin) : null
  return { location: origin, account: accountOf(endpoint), remedy }
}

function accountOf({ credential, profile, cloud }: Endpoint): string {
  if (profile) return `profile ${profile}`
  if (credential) return `key from ${credential.variable}`
  return cloud ? "the cloud's own login" : "no key"
}

/** Returns null if a server answers at all, with any status, and else the remedy. No key is sent. */
function whyUnreachable(origin: string): Promise<string | null> {
  return serverFetch(origin, { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(PROBE_MS) }).then(
    () => null,
    (error) =>
      connectionFault(error).kind === "certificate"
        ? "Its certificate is not trusted. Name your authority's certificate file in NODE_EXTRA_CA_CERTS."
        : "Nothing answers at that address. Start the server.",
  )
}
