import manifest from "../../package.json" with { type: "json" }
import { chooseModel } from "../backends/anthropic/models.ts"
import { priceOf, type Setup } from "../config/connect.ts"
import { readUserFile } from "../config/files.ts"
import { openBackend } from "../config/open-backend.ts"
import { isProgram } from "../config/programs.ts"
import { routesOf } from "../config/routes.ts"
import { runSettings } from "../config/run-settings.ts"
import { serverEndpoint } from "../config/servers.ts"
import type { Backend, BackendInfo } from "../engine/agents/backend.ts"
import type { Price } from "../engine/agents/cost.ts"
import { prompt } from "../engine/agents/prompts.ts"
import { DEFAULT_MAX_COST_USD, type Effort, type Settings } from "../engine/run/settings.ts"
import type { Depth } from "../engine/run/target.ts"
import { MODEL_ARMS, type ModelArm } from "./arms/arm.ts"
import { PLAIN } from "./arms/plain.ts"

const ROLES: Record<ModelArm, string[]> = {
  plain: [PLAIN],
  review: ["structural", "adversarial", "skeptic", "verifier"],
}

export interface Agent extends BackendInfo {
  role: string
  effort: Effort | null
  price: Price | null
}

/** The two arms that use a model, as the user's flags and configuration set them up. */
export interface Contestants {
  backend: Backend
  agents: Record<ModelArm, Agent[]>
  depth: Depth | null
  maxCost: number
  /** Differs whenever a stored result would not stand for a new one. */
  methods: Record<ModelArm, string>
}

/** Undefined without a model. */
export async function contestantsOf(
  root: string,
  env: Setup["env"],
  given: Partial<Settings>,
): Promise<Contestants | undefined> {
  const setup = { root, env, user: await readUserFile(env) }
  // This waits for the programs' logins, so that results are never stored under a back end that was only presumed.
  const routes = await routesOf(given, setup)
  const settings = runSettings("plan", { ...given, workflow: "plan" }, setup.user.values, {})
  const backend = await openBackend(settings, setup)
  if (!backend || !routes) return undefined

  const routeOf = (role: string): typeof routes.usual => routes.byRole.get(role) ?? routes.usual
  const agentOf = (role: string): Agent => {
    const { others: _, ...info } = backend.describe(role)
    const price = priceOf(info.model, setup) ?? chooseModel(info.model).price
    return { ...info, role, effort: routeOf(role).effort, price }
  }
  const agents = { plain: ROLES.plain.map(agentOf), review: ROLES.review.map(agentOf) }
  const depth = settings.depth ?? null
  const [plain = "", review = ""] = MODEL_ARMS.map((arm) =>
    JSON.stringify([
      manifest.version,
      arm === "review" && [depth, prompt("system")],
      agents[arm].map(({ role, name, model, effort }) => {
        // Two servers may well give different models one name.
        const server = isProgram(name) ? null : serverEndpoint(name, model, setup)?.baseUrl
        return [prompt(role), name, server, model, effort]
      }),
    ]),
  )
  return { backend, agents, depth, maxCost: settings.maxCost ?? DEFAULT_MAX_COST_USD, methods: { plain, review } }
}
