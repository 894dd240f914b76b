import { UserError } from "../../engine/base/errors.ts"
import { resolveDiff } from "../../engine/diff/resolve.ts"
import { resolvePlan } from "../../engine/plan/resolve.ts"
import { startRun } from "../../engine/runtime/open.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { runSession } from "../run-session.ts"
import { codeWorkflow, settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { operand, flags, cwd, env } = invocation
  const store = storeOf(invocation)
  const { root } = store
  const given = { ...settingsOf(invocation), workflow: codeWorkflow(invocation) }
  if (given.commit && !given.fix && !given.interactive) {
    throw new UserError("--commit commits fixes, and a headless run makes none without --fix. Add --fix.")
  }
  const plan = flags.plan === undefined ? undefined : await resolvePlan(flags.plan, { cwd, root, spec: null })
  const target = await resolveDiff(root, { range: operand, plan: plan?.path })
  const chosen = await configureRun({ root, env, kind: "diff", given })
  const session = await startRun({ store, target, ...chosen })
  return runSession(session, invocation)
}
