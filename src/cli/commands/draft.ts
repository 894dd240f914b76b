import { UserError } from "../../engine/base/errors.ts"
import { decodeText } from "../../engine/base/text/decode.ts"
import { resolveDraft } from "../../engine/plan/resolve.ts"
import { startRun } from "../../engine/runtime/open.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { runSession } from "../run-session.ts"
import { settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

const EXAMPLE = 'review-tui draft "Retry failed exports" --out plan.md'

export async function run(invocation: Invocation): Promise<number> {
  const { operand = "", flags, cwd, env } = invocation
  if (flags.out === undefined) throw new UserError(`draft needs --out, the file for the plan: ${EXAMPLE}`)
  const task = (operand === "-" ? decodeText(await Bun.stdin.bytes(), "Standard input") : operand).trim()
  if (task === "") throw new UserError(`The task is empty. Say what is wanted: ${EXAMPLE}`)

  const store = storeOf(invocation)
  const where = { cwd, root: store.root, spec: flags.spec ?? null }
  const { target, replaces } = await resolveDraft(flags.out, where, flags.force ?? false)
  const given = { workflow: "skeptic", ...settingsOf(invocation) }
  const chosen = await configureRun({ root: store.root, env, kind: "plan", given })
  const session = await startRun({ store, target, authoring: { role: "author", task, replaces }, ...chosen })
  return runSession(session, invocation)
}
