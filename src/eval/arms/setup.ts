import manifest from "../../../package.json" with { type: "json" }
import type { Price } from "../../backends/price.ts"
import { configure } from "../../config/configure.ts"
import { type ConfigContext, modelPrice } from "../../config/connect.ts"
import { readUserFile } from "../../config/files.ts"
import { isProgram } from "../../config/programs.ts"
import { ROLES, routesOf } from "../../config/routes.ts"
import { serverEndpoint } from "../../config/servers.ts"
import { prompt } from "../../engine/base/prompts.ts"
import { sandboxStatus } from "../../engine/sandbox/status.ts"
import type { Backend, BackendInfo } from "../../engine/schema/backend.ts"
import { DEFAULT_MAX_COST_USD, type Effort, type Settings } from "../../engine/schema/settings.ts"
import type { Depth } from "../../engine/schema/target.ts"
import { planReviewers } from "../../engine/workflows/plan.ts"
import type { EvalCase } from "../cases.ts"
import { MODEL_ARMS, type ModelArm } from "./arm.ts"
import { PLAIN } from "./plain.ts"

export const VERIFIER = "verifier"

export interface ArmAgent extends BackendInfo {
  role: string
  /** Whether this is a custom reviewer, which only some cases' repositories define. */
  isCustom: boolean
  effort: Effort | null
  price: Price | null
}

/** The settings of the two arms that use a model, taken from the user's flags and configuration. */
export interface ArmSetup {
  backend: Backend
  agents: Record<ModelArm, ArmAgent[]>
  depth: Depth | null
  maxCost: number
  /** A fingerprint of each arm's prompts, models and settings. A stored result is reused only if it matches. */
  methods: Record<ModelArm, string>
}

/** Sets up the model arms, or returns undefined if no model is available. */
export async function setUpArms(
  root: string,
  cases: EvalCase[],
  env: ConfigContext["env"],
  given: Partial<Settings>,
): Promise<ArmSetup | undefined> {
  const setup = { root, env, user: await readUserFile(env) }
  // This waits for the login checks of the CLI back ends, so that results are stored under the one that really runs.
  const routes = await routesOf(given, setup)
  const { settings, backend } = await configure({
    withoutFallback: true,
    root,
    env,
    kind: "plan",
    given: { ...given, workflow: "plan" },
  })
  if (!backend || !routes) return undefined

  const depth = settings.depth ?? null
  const builtIn = [...planReviewers(depth ?? "deep"), VERIFIER]
  const custom = [...new Set(cases.flatMap(({ reviewers }) => reviewers))].filter((role) => !builtIn.includes(role))
  const routeOf = (role: string): typeof routes.usual => routes.byRole.get(role) ?? routes.usual
  const agentOf = (role: string): ArmAgent => {
    const { others: _, ...info } = backend.describe(role)
    const price = modelPrice(info.name, info.model, setup)
    return { ...info, role, isCustom: custom.includes(role), effort: routeOf(role).effort, price }
  }
  const agents = { plain: [agentOf(PLAIN)], review: [...builtIn, ...custom].map(agentOf) }
  // Custom reviewers' prompts are covered by the case's hash. All their routes go into the fingerprint, so that it does
  // not depend on which cases are run.
  const customRoutes = [...routes.byRole].filter(([role]) => !ROLES.includes(role))
  const { available: hasSandbox } = await sandboxStatus(root)
  const [plain = "", review = ""] = MODEL_ARMS.map((arm) =>
    JSON.stringify([
      manifest.version,
      hasSandbox && prompt("commands"),
      arm === "review" && [depth, prompt("system"), customRoutes],
      agents[arm]
        .filter(({ isCustom }) => !isCustom)
        .map(({ role, name, model, effort }) => {
          // The server is included because two servers may use the same name for different models.
          const server = isProgram(name) ? null : serverEndpoint(name, model, setup)?.baseUrl
          return [prompt(role), name, server, model, effort]
        }),
    ]),
  )
  return { backend, agents, depth, maxCost: settings.maxCost ?? DEFAULT_MAX_COST_USD, methods: { plain, review } }
}
