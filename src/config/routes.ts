import { existsSync } from "node:fs"
import { join } from "node:path"
import { UserError } from "../engine/base/errors.ts"
import { nearest } from "../engine/base/text/edit-distance.ts"
import type { Settings } from "../engine/schema/settings.ts"
import { backendNames, type ConfigContext, firstAvailable, type Route } from "./connect.ts"
import { keyName } from "./key-name.ts"
import type { RouteTable } from "./schema.ts"

export const ROLES = [
  ...["structural", "adversarial", "skeptic", "critic", "logic", "design", "spec", "fix-review", "gate"],
  ...["verifier", "fixer", "classifier", "author", "coder", "explainer"],
]

export type RouteFlags = Partial<Pick<Settings, keyof Route>>

export interface Routes {
  usual: Route
  byRole: Map<string, Route>
  /** Where a call goes when its own back end is at its usage limit or down. */
  fallback?: Route
}

/** The roles that `second_opinion` moves: the verifier, one reviewer of plans and one of code. */
const SECOND_OPINION_ROLES = ["adversarial", "logic", "verifier"]

/** Lists every route that a run may use. */
export function allRoutes({ usual, byRole, fallback }: Routes): Route[] {
  return [usual, ...byRole.values(), ...(fallback ? [fallback] : [])]
}

/** Works out where each role runs. Returns undefined if no back end is named or available. */
export async function routesOf(flags: RouteFlags, setup: ConfigContext): Promise<Routes | undefined> {
  const { name: file, values } = setup.user
  const second = namedRoute("second_opinion", setup)
  const moved = second
    ? Object.fromEntries(SECOND_OPINION_ROLES.map((role) => [role, values.second_opinion ?? {}]))
    : {}
  const roles = Object.entries<RouteTable>({ ...moved, ...values.roles })
  const fallback = namedRoute("fallback", setup)
  const flagged = checkedBackend(flags.backend, "--backend", setup)
  const named = checkedBackend(values.backend, `${file}: backend`, setup)
  const usual = flagged ?? named ?? (await firstAvailable(flags.model ?? values.model ?? null, setup))
  if (!usual && (fallback || roles.some(([, choice]) => choice.backend))) {
    const key = fallback ? "fallback" : second ? "second_opinion" : "roles"
    throw new UserError(
      `${file}: ${key} names a back end, but the other roles have none. Set backend = "…" at the top.`,
    )
  }
  if (!usual) return undefined

  // `home` is the back end that the file's models and efforts were written for. They do not apply to any other.
  const home =
    named ??
    (flagged && (values.model || values.effort || roles.length) ? await backendWithoutFlag(setup) : undefined) ??
    usual
  const route = (own: RouteTable = {}): Route => {
    const backend = flags.backend || flags.model ? usual : (own.backend ?? usual)
    const layers = [
      flags,
      (own.backend ?? home) === backend ? own : undefined,
      home === backend ? values : undefined,
      values.backends?.[backend],
    ]
    return {
      backend,
      model: layers.find((layer) => layer?.model)?.model ?? null,
      effort: layers.find((layer) => layer?.effort)?.effort ?? null,
    }
  }
  const byRole = roles.map(([role, own]): [string, Route] => {
    refuseTypo(role, setup)
    return [
      role,
      route({ ...own, backend: checkedBackend(own.backend, `${file}: ${keyName("roles", role, "backend")}`, setup) }),
    ]
  })
  return { usual: route(), byRole: new Map(byRole), fallback }
}

/** Reads a setting that names a back end, with its own model and effort or else those of the back end's table. */
function namedRoute(key: "second_opinion" | "fallback", setup: ConfigContext): Route | undefined {
  const { name: file, values } = setup.user
  const own = values[key]
  const backend = checkedBackend(own?.backend, `${file}: ${key}`, setup)
  if (!backend) return undefined
  const table = values.backends?.[backend]
  return { backend, model: own?.model ?? table?.model ?? null, effort: own?.effort ?? table?.effort ?? null }
}

/**
 * Names the back end that would be used without `--backend`. Errors are ignored, since they may be why it was given.
 */
function backendWithoutFlag(setup: ConfigContext): Promise<string | undefined> {
  return firstAvailable(setup.user.values.model ?? null, setup).catch(() => "api")
}

function checkedBackend(name: string | null | undefined, where: string, setup: ConfigContext): string | undefined {
  if (!name) return undefined
  const names = backendNames(setup)
  const found = [name, name.toLowerCase()].find((spelling) => names.includes(spelling))
  if (found) return found
  const meant = nearest(name, names)
  const advice = meant ? `Did you mean ${meant}?` : `Choose from ${names.join(", ")}, or add a [backends.NAME] table.`
  throw new UserError(`${where} ${/^[\w.-]{1,20}$/.test(name) ? `${name} ` : ""}is no back end. ${advice}`)
}

export function isRole(role: string, root: string): boolean {
  return ROLES.includes(role) || existsSync(join(root, ".review-tui/reviewers", `${role}.md`))
}

/** Refuses a role that looks like a typo. Any other unknown name may be a custom reviewer of another repository. */
function refuseTypo(role: string, { root, user }: ConfigContext): void {
  const meant = isRole(role, root) ? undefined : nearest(role, ROLES)
  if (meant) throw new UserError(`${user.name}: ${keyName("roles", role)} is no role. Did you mean ${meant}?`)
}
