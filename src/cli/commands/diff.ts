import { pathFilter } from "../../config/path-filter.ts"
import { UserError } from "../../engine/base/errors.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import { resolveDiff, resolveStaged } from "../../engine/diff/resolve.ts"
import { whyEmpty } from "../../engine/diff/size.ts"
import { resolvePlan } from "../../engine/plan/resolve.ts"
import { startRun } from "../../engine/runtime/open.ts"
import { openTarget } from "../../engine/runtime/open-target.ts"
import type { DiffRef } from "../../engine/schema/target.ts"
import type { Store } from "../../engine/storage/store.ts"
import { note } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { runSession } from "../run-session.ts"
import { codeWorkflow, settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"
import { isCommitHook } from "../terminal.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { operand, flags, cwd, env } = invocation
  const store = storeOf(invocation)
  const { root } = store
  const given = { ...settingsOf(invocation), workflow: codeWorkflow(invocation) }
  if (given.commit && !given.fix && !given.interactive) {
    throw new UserError("--commit commits fixes, and a headless run makes none without --fix. Add --fix.")
  }
  if (flags.staged && flags["since-last"]) {
    throw new UserError("--staged and --since-last each choose what is reviewed. Give one of them.")
  }
  const plan = flags.plan === undefined ? undefined : await resolvePlan(flags.plan, { cwd, root, spec: null })
  const options = { range: operand, plan: plan?.path }
  const range = await (flags.staged ? resolveStaged(root, options, env.GIT_INDEX_FILE) : resolveDiff(root, options))
  const target = { ...range, filter: await pathFilter(root, env, flags) }
  // In a hook, an error would stop a commit that has nothing to review.
  if (isCommitHook(invocation) && (await noteIfEmpty(store, target))) return 0

  const work = flags["since-last"]
    ? await (await import("../since-last.ts")).sinceLastReview(store, target)
    : { target }
  if ("same" in work) return (await import("./resume.ts")).run({ ...invocation, operand: work.same.id })
  const chosen = await configureRun({ root, env, kind: "diff", given })
  const session = await startRun({ store, ...work, ...chosen })
  return runSession(session, invocation)
}

/** Tells the user if a change has nothing to review, and returns whether that is so. */
async function noteIfEmpty({ root, home }: Store, ref: DiffRef): Promise<boolean> {
  const { diff } = await (await openTarget(root, ref, [home])).read()
  const why = diff && whyEmpty(ref, diff)
  if (why) note(oneLine(why))
  return why !== undefined
}
