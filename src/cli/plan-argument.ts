import { homedir } from "node:os"
import { UserError } from "../engine/base/errors.ts"
import { oneLine } from "../engine/base/text/printable.ts"
import { resolvePlan } from "../engine/plan/resolve.ts"
import type { PlanRef } from "../engine/schema/target.ts"
import { note } from "../report/output.ts"
import { withLightInk } from "../ui/lighten-ink.ts"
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

  const { listPlans } = await import("../engine/plan/discover.ts")
  const plans = await listPlans(root, env.HOME || homedir())
  const [newest] = plans
  if (!newest) throw new UserError(`No plan was found in ${root} or ~/.claude/plans. Name one: review-tui PLAN`)
  if (flags.latest) {
    note(`The newest plan is ${oneLine(newest.path)}`)
    return newest.path
  }
  return (await withLightInk(() => import("../ui/picker.tsx"))).pickPlan(plans, root)
}
