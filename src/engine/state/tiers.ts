import type { Tier } from "../schema/answer.ts"
import type { ModelSize } from "../schema/backend.ts"
import { CLASSIFY_KEY } from "../schema/call-keys.ts"
import type { Run } from "../schema/state.ts"
import type { Call } from "../schema/steps.ts"
import { workflowNamed } from "../workflows/index.ts"
import type { Workflow } from "../workflows/workflow.ts"

export const CLASSIFY: Call = { key: CLASSIFY_KEY, role: "classifier", job: "classify" }

const WRITERS = ["author", "fixer"]

export function awaitsTier(run: Run): boolean {
  return tiersOf(run) !== undefined && run.settings.hasModel && !(CLASSIFY.key in run.answers)
}

/** The run's tier. It is undefined in a workflow without tiers, and until the classifier has answered. */
export function tierOf(run: Run): Tier | undefined {
  const answer = tiersOf(run) ? run.answers[CLASSIFY.key] : undefined
  return answer && (answer.tier ?? "T2")
}

export function tierRow(run: Run): NonNullable<Workflow["tiers"]>[Tier] | undefined {
  const tier = tierOf(run)
  return tier && tiersOf(run)?.[tier]
}

/** The kind of model that the workflow wants for a role. */
export function modelSizeOf(run: Run, role: string): ModelSize | undefined {
  if (role === CLASSIFY.role) return "small"
  return tierRow(run)?.[WRITERS.includes(role) ? "writer" : "reviewer"]
}

function tiersOf(run: Run): Workflow["tiers"] {
  return workflowNamed(run.settings.workflow).tiers
}
