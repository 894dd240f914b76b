import { startRun } from "../../engine/runtime/open.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { NOTHING_PICKED, planArgument } from "../plan-argument.ts"
import { runSession } from "../run-session.ts"
import { settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const store = storeOf(invocation)
  const target = await planArgument(invocation, store.root)
  if (!target) return NOTHING_PICKED
  const chosen = await configureRun({
    root: store.root,
    env: invocation.env,
    kind: "plan",
    given: settingsOf(invocation),
  })
  const session = await startRun({ store, target, ...chosen })
  return runSession(session, invocation)
}
