import type { ConfigContext } from "../../config/connect.ts"
import { readRepositoryFile, readUserFile } from "../../config/files.ts"
import { isProgram, PROGRAM_NAMES, programPath } from "../../config/programs.ts"
import { allRoutes, type Routes, routesOf } from "../../config/routes.ts"
import { defined, runSettings } from "../../config/run-settings.ts"
import { serverEndpoint } from "../../config/servers.ts"
import type { Environment } from "../../engine/base/environment.ts"
import { sha256 } from "../../engine/base/text/hash.ts"
import type { TargetRef } from "../../engine/schema/target.ts"
import { DEFAULT_ROUNDS } from "./rules.ts"
import type { ReviewOptions, ReviewRequest } from "./schema.ts"

/** The environment variables that decide which account and server `claude` and `codex` use. */
const ACCOUNT_VARIABLES =
  /^(ANTHROPIC_|OPENAI_|AWS_|CLAUDE_CODE_(USE_|OAUTH)|CLAUDE_CONFIG_DIR$|REVIEW_TUI_CLAUDE_TOKEN$|CODEX_(HOME|API_KEY)$|HOME$)/

export function workflowFor({ kind }: TargetRef, { workflow }: ReviewOptions): string {
  return workflow ?? (kind === "diff" ? "code" : "plan")
}

/** Resolves the caller's configuration into the settings stored with a request. The review reports any error in it. */
export async function callerSettings(
  root: string,
  env: Environment,
  { target, options }: Pick<ReviewRequest, "target" | "options">,
): Promise<Pick<ReviewRequest, "options" | "access">> {
  try {
    const [user, repository] = await Promise.all([readUserFile(env), readRepositoryFile(root)])
    const isQuick = target.kind === "plan" && (repository.values.workflow ?? user.values.workflow) === "quick"
    const workflow = isQuick ? "quick" : options.workflow
    const given = { ...options, workflow: workflowFor(target, { workflow }) }
    const settings = runSettings(target.kind, given, user.values, repository.values)
    const { depth = null, reviewers = null, maxCost, roundCap, commands, web } = settings
    const maxRounds = settings.maxRounds ?? Math.min(DEFAULT_ROUNDS, roundCap ?? DEFAULT_ROUNDS)
    const { access } = await modelAccess(root, env, options)
    return {
      options: { ...options, ...defined({ workflow, commands, web }), depth, reviewers, maxCost, maxRounds },
      access,
    }
  } catch {
    return { options, access: null }
  }
}

/** Finds the models that this process would use. Equal `access` hashes mean the same models, servers and accounts. */
export async function modelAccess(
  root: string,
  env: Environment,
  options: ReviewOptions,
): Promise<{ routes: Routes | undefined; access: string | null }> {
  try {
    // `onGuess` skips the slow login check. Which program is logged in follows from the values that are hashed.
    const setup: ConfigContext = { root, env, user: await readUserFile(env), onGuess() {} }
    const routes = await routesOf(options, setup)
    if (!routes) return { routes, access: null }
    const all = allRoutes(routes)
    const endpoints = all.map(({ backend, model }) =>
      isProgram(backend) ? programPath(backend, setup) && programsOf(setup) : serverEndpoint(backend, model, setup),
    )
    return {
      routes,
      access: endpoints.every(Boolean) ? sha256(JSON.stringify([all, [...routes.byRole.keys()], endpoints])) : null,
    }
  } catch {
    return { routes: undefined, access: null }
  }
}

function programsOf(setup: ConfigContext): unknown[] {
  const variables = Object.entries(setup.env).filter(([name, value]) => value && ACCOUNT_VARIABLES.test(name))
  return [PROGRAM_NAMES.map((name) => programPath(name, setup)), variables.sort()]
}
