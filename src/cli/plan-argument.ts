import { UserError } from "../engine/base/errors.ts"
import { oneLine } from "../engine/base/text/printable.ts"
import { resolvePlan } from "../engine/plan/resolve.ts"
import type { PlanRef } from "../engine/schema/target.ts"
import { note } from "../report/output.ts"
import type { Invocation } from "./commands.ts"
import { isInteractive } from "./terminal.ts"

/** The exit code for leaving the plan picker without a choice. It is the same as for Ctrl-C. */
export const NOTHING_PICKED = 130

/** Resolves the plan from a path, standard input, `--latest` or the picker. Undefined if the user left the picker. */
export async function planArgument(invocation: Invocation, root: string): Promise<PlanRef | undefined> {
  const given = await givenPlan(invocation, root)
  return given === undefined
    ? undefined
    : resolvePlan(given, { cwd: invocation.cwd, root, spec: invocation.flags.spec ?? null })
}

async function givenPlan(invocation: Invocation, root: string): Promise<string | undefined> {
  const { operand, flags, env } = invocation
  if (operand !== undefined && flags.latest) throw new UserError(`Give either ${operand} or --latest, not both.`)
  if (operand === "-") return (await import("./piped-plan.ts")).savePipedPlan(root, env)
  if (operand !== undefined) return operand
  if (!flags.latest && !isInteractive(invocation)) {
    throw new UserError('No plan was named. Give a file, a folder, "-" for standard input, or --latest.')
  }

  const { latestPlan, listPlans } = await import("../engine/plan/discover.ts")
  const plans = await listPlans(root, env)
  if (plans.length === 0) {
    throw new UserError(`No plan was found in ${root} or among Claude Code's plans. Name one: review-tui PLAN`)
  }
  if (flags.latest) {
    const { path, skipped } = await latestPlan(root, env, plans, flags.fix ?? false)
    if (skipped[0]) note(`Passing over ${oneLine(skipped[0])}, which seems to be another project's`)
    note(`The newest plan is ${oneLine(path)}`)
    return path
  }
  return (await import("../ui/plan-picker.ts")).pickPlan(plans, root)
}
