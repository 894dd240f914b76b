import { connect } from "../../backends/connect.ts"
import { startRun } from "../../engine/run/open.ts"
import type { Invocation } from "../commands.ts"
import { conduct } from "../conduct.ts"
import { NOTHING_PICKED, planArgument } from "../plan-argument.ts"
import { settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { flags, env } = invocation
  const store = storeOf(invocation)
  const target = await planArgument(invocation, store.root)
  if (!target) return NOTHING_PICKED
  const backend = await connect({ backend: flags.backend ?? null, model: flags.model ?? null }, env)
  const session = await startRun({ store, target, settings: settingsOf(invocation), backend })
  return conduct(session, invocation)
}
