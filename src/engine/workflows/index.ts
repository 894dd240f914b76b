import { UserError } from "../base/errors.ts"
import { code, quickCode } from "./code.ts"
import { auto, debate, plan, quick, skeptic } from "./plan.ts"
import type { Workflow } from "./workflow.ts"

const WORKFLOWS = new Map<string, Workflow>(Object.entries({ plan, quick, auto, skeptic, debate, code }))

/** The workflows that `--workflow` may name. */
export const PLAN_WORKFLOWS = ["plan", "quick", "auto", "skeptic", "debate"] as const

export function workflowNamed(name: string, kind: "plan" | "diff" = "plan"): Workflow {
  const workflow = name === "quick" && kind === "diff" ? quickCode : WORKFLOWS.get(name)
  if (!workflow) throw new UserError(`There is no workflow "${name}". Choose from: ${PLAN_WORKFLOWS.join(", ")}.`)
  return workflow
}
