import { UserError } from "../base/errors.ts"
import { code } from "./code.ts"
import { auto, debate, plan, skeptic } from "./plan.ts"
import type { Workflow } from "./workflow.ts"

const WORKFLOWS = new Map<string, Workflow>(Object.entries({ plan, auto, skeptic, debate, code }))

/** The workflows that `--workflow` may name. */
export const PLAN_WORKFLOWS = ["plan", "auto", "skeptic", "debate"] as const

export function workflowNamed(name: string): Workflow {
  const workflow = WORKFLOWS.get(name)
  if (!workflow) throw new UserError(`There is no workflow "${name}". Choose from: ${PLAN_WORKFLOWS.join(", ")}.`)
  return workflow
}
