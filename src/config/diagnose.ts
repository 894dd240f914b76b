import { whyUncounted } from "../engine/agents/describe.ts"
import { UserError } from "../engine/base/errors.ts"
import { type SandboxStatus, sandboxStatus } from "../engine/sandbox/status.ts"
import type { Backend, BackendInfo } from "../engine/schema/backend.ts"
import { assemble, secretsOf } from "./assemble.ts"
import type { ConfigContext, Route } from "./connect.ts"
import { REPOSITORY_FILE, readRepositoryFile, readUserFile, type UserFile, userConfigPath } from "./files.ts"
import { checkBackends, type Health } from "./health.ts"
import { keyName } from "./key-name.ts"
import type { Probe } from "./probe.ts"
import { allRoutes, isRole, type RouteFlags, type Routes, routesOf } from "./routes.ts"
import { runSettings } from "./run-settings.ts"
import type { RepositoryConfig, UserConfig } from "./schema.ts"
import { detectedVendors, unusedVendorAdvice } from "./vendors.ts"

export interface RoleRoute extends Pick<BackendInfo, "model" | "billing">, Pick<Route, "backend" | "effort"> {
  /** The role, or null for the row that covers all roles without a route of their own. */
  role: string | null
}

export interface Diagnosis {
  version: 1
  /** Whether nothing was found that would stop a review. Only `probes` show that a model really answers. */
  ready: boolean
  /** One for each route that was tried. */
  probes: Probe[]
  /** What would stop a review. */
  problems: string[]
  notes: string[]
  roles: RoleRoute[]
  fallback: Route | null
  backends: Health[]
  files: { path: string; exists: boolean }[]
  max_cost_usd: number | undefined
  sandbox: SandboxStatus
}

/** What a diagnosis has read, and its way to list a problem. A file that could not be read has no values. */
export interface Examined {
  user: UserConfig
  repository: RepositoryConfig
  recordProblem(error: unknown): undefined
}

/**
 * Reports what a run would use, by the same steps that a run takes. It lists each problem and carries on. `examineMore`
 * adds the fields and problems that this layer cannot know.
 */
export async function diagnose<More extends object>(
  root: string,
  env: ConfigContext["env"],
  flags: RouteFlags & { probe?: boolean },
  examineMore: (examined: Examined) => Promise<More>,
): Promise<Diagnosis & More> {
  const problems: string[] = []
  const recordProblem = (error: unknown): undefined => {
    if (!(error instanceof UserError)) throw error
    problems.push(...error.message.split("\n"))
  }
  const sandbox = sandboxStatus(root)
  const unread = (name: string) => ({ name, exists: true, values: {} })
  const user = (await readUserFile(env).catch(recordProblem)) ?? unread(userConfigPath(env))
  const isUserRead = problems.length === 0
  const repository = (await readRepositoryFile(root).catch(recordProblem)) ?? unread(REPOSITORY_FILE)
  const setup = { root, env, user }
  const routes = isUserRead ? await routesOf(flags, setup).catch(recordProblem) : undefined
  const backend = routes && (await assemble(routes, setup).catch(recordProblem))
  const used = routes ? allRoutes(routes) : []
  const backends = await checkBackends(setup, used)

  if (!routes && problems.length === 0) {
    const unchosen = backends.find(({ ready }) => ready)?.name
    const advice = unchosen ? `Set backend = "${unchosen}" in ${user.name}.` : "Set up one of those below."
    problems.push(`No back end would be used, so only the built-in checks would run. ${advice}`)
    problems.push(...detectedVendors(env).map(unusedVendorAdvice))
  }
  for (const { name, remedy } of backend ? backends : []) {
    if (remedy && used.some((route) => route.backend === name)) problems.push(`${name}: ${remedy}`)
  }
  const isHealthy = (route: Route): boolean => backends.some(({ name, ready }) => ready && name === route.backend)
  const probes =
    flags.probe && backend ? await (await import("./probe.ts")).probeRoutes(used.filter(isHealthy), setup) : []
  const remarks = (ok: boolean): string[] =>
    probes.flatMap((probe) => (probe.ok === ok && probe.message ? `${probe.backend}: ${probe.message}` : []))
  problems.push(...remarks(false))
  const more = await examineMore({ user: user.values, repository: repository.values, recordProblem })
  const roles = routes && backend ? rolesOf(routes, backend) : []
  return secretsOf(setup).hide({
    version: 1,
    ready: problems.length === 0,
    probes,
    problems,
    notes: [
      ...remarks(true),
      ...(routes && backend ? [...spendLimitNotes(routes, backend), ...secondOpinionNotes(roles, backends, user)] : []),
      ...unknownRoleNotes(roles, root),
    ],
    fallback: routes?.fallback ?? null,
    roles,
    backends,
    files: [user, repository].map(({ name, exists }) => ({ path: name, exists })),
    max_cost_usd: runSettings("plan", {}, user.values, repository.values).maxCost,
    sandbox: await sandbox,
    ...more,
  })
}

function rolesOf({ usual, byRole }: Routes, backend: Backend): RoleRoute[] {
  return [[null, usual] as const, ...byRole].map(([role, { effort }]) => {
    const { name, model, billing } = backend.describe(role ?? undefined)
    return { role, backend: name, model, effort, billing }
  })
}

function spendLimitNotes({ byRole }: Routes, backend: Backend): string[] {
  const notes = [undefined, ...byRole.keys()].flatMap((role) => {
    const info = backend.describe(role)
    const why = whyUncounted(info)
    if (!why || info.billing === "free") return []
    const advice = info.name === "codex" ? "Name the model in your file, and its price" : "Name it"
    return info.billing === "subscription"
      ? `The spend limit has no effect: ${why}.`
      : `The spend limit does not cover ${info.model}, whose price is unknown. ${advice} under [prices].`
  })
  return [...new Set(notes)]
}

/** Who makes the models that a built-in back end runs by default. */
const MAKERS: Record<string, string> = {
  ...{ api: "Anthropic", claude: "Anthropic", bedrock: "Anthropic", vertex: "Anthropic" },
  ...{ codex: "OpenAI", openai: "OpenAI", openrouter: "OpenAI", gemini: "Google" },
}

/** Suggests a second vendor if one is there, and all roles run on the first. */
function secondOpinionNotes(roles: readonly RoleRoute[], backends: readonly Health[], user: UserFile): string[] {
  const makerOf = (name: string): string => MAKERS[name] ?? name
  const makers = new Set(roles.map(({ backend }) => makerOf(backend)))
  const other = backends.find(({ name, ready }) => ready && !makers.has(makerOf(name)))
  if (!other || makers.size > 1 || user.values.second_opinion) return []
  const gain = "A second vendor's model has other blind spots"
  return [`${gain}. To give it the verifier and one reviewer, set second_opinion = "${other.name}" in ${user.name}.`]
}

function unknownRoleNotes(roles: readonly RoleRoute[], root: string): string[] {
  return roles
    .filter(({ role }) => role !== null && !isRole(role, root))
    .map(({ role }) => `${keyName("roles", role ?? "")} is no role or reviewer in this repository.`)
}
