import { basename, resolve } from "node:path"
import { UserError } from "../../engine/base/errors.ts"
import { count, oneLine } from "../../engine/base/text/printable.ts"
import { workingDiff } from "../../engine/diff/resolve.ts"
import { addWorktree, dropWorktree, uncommittedPaths } from "../../engine/diff/worktree.ts"
import { startRun } from "../../engine/runtime/open.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Document } from "../../engine/schema/target.ts"
import { planStatus } from "../../engine/storage/status.ts"
import { note } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { NOTHING_PICKED, planArgument } from "../plan-argument.ts"
import { runSession } from "../run-session.ts"
import { settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { operand, flags, cwd, env } = invocation
  if (operand === "-")
    throw new UserError("implement needs a file. For a piped plan, give the path that its review printed.")
  const store = storeOf(invocation)
  const { root } = store
  const plan = await planArgument(invocation, root)
  if (!plan) return NOTHING_PICKED
  const { approved, reason, snapshot } = await planStatus(store, plan, flags["trust-records"])
  if (!approved) {
    throw new UserError(`Only a plan that has passed is implemented, and ${plan.path} has not. ${reason}.`)
  }
  const given = { ...settingsOf(invocation), workflow: "code", commit: flags.commit ?? false }
  const chosen = await configureRun({ root, env, kind: "diff", given })
  if (!chosen.backend) throw new UserError("The coder needs a model, and none is available. See `review-tui doctor`.")

  const { documents } = snapshot
  const title = planHeading(documents) ?? basename(plan.path)
  const worktree = await addWorktree(root, {
    title,
    branch: flags.branch,
    folder: flags.worktree && resolve(cwd, flags.worktree),
  })
  let session: Session
  try {
    const passedPlan = documents.map(({ path, text }) => ({ path: resolve(root, path), text }))
    const target = { ...(await workingDiff(worktree.folder, worktree.base, resolve(root, plan.path))), passedPlan }
    const authoring = { role: "coder", task: title, replaces: null } as const
    session = await startRun({ store, target, authoring, worktree: worktree.folder, ...chosen })
  } catch (error) {
    await dropWorktree(root, worktree)
    throw error
  }
  note(oneLine(`Working in ${worktree.folder}, on the new branch ${worktree.branch}`))
  const missing = (await uncommittedPaths(root)).filter((path) => !documents.some((own) => own.path === path))
  if (missing.length > 0)
    note(oneLine(`It lacks your uncommitted changes to ${count(missing.length, "file")}, such as ${missing[0]}`))
  return runSession(session, invocation)
}

function planHeading([main]: readonly Document[]): string | undefined {
  return main?.text.match(/^# +(?:(?:implementation )?plan: *)?(\S.*)/im)?.[1]
}
