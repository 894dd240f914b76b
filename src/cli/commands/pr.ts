import { pathFilter } from "../../config/path-filter.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import { requireRepository } from "../../engine/diff/repository.ts"
import { startRun } from "../../engine/runtime/open.ts"
import { rulesFolder } from "../../engine/runtime/rules-folder.ts"
import { fetchPullRequest } from "../../integrations/forge/fetch.ts"
import { locatePullRequest } from "../../integrations/forge/locate.ts"
import { targetOf } from "../../integrations/forge/target.ts"
import { note } from "../../report/output.ts"
import { commandFor } from "../../report/suggested-commands.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { posterFor } from "../post.ts"
import { runSession } from "../run-session.ts"
import { codeWorkflow, settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { operand, flags, cwd, env } = invocation
  const store = storeOf(invocation)
  const { root } = store
  const given = settingsOf(invocation)
  await requireRepository(root)
  const { forge, pull } = await locatePullRequest(operand, { root, env, toPost: flags.post, onWait: note })
  note(oneLine(`${pull.ref.repository}#${pull.ref.number}${pull.isOpen ? "" : " (closed)"}: ${pull.ref.title}`))
  const target = await targetOf(root, pull.ref, await fetchPullRequest(root, pull, forge.token))

  const rules = await rulesFolder(root, target)
  if (target.kind === "diff") {
    given.workflow = codeWorkflow(invocation)
    target.filter = await pathFilter(rules, env, flags)
  } else if (flags.include || flags.exclude) {
    note("It changes only plans, and all of them are reviewed: --include and --exclude are for code.")
  }
  if (pull.isFromFork && given.commands === undefined) {
    given.commands = false
    note("It comes from a fork, so agents run no commands. --commands allows them.")
  }
  const post = await posterFor(target, invocation, forge)
  const chosen = await configureRun({ root, rules, env, kind: target.kind, given })
  const session = await startRun({ store, target, ...chosen })
  const code = await runSession(session, invocation)
  if (post) return post(session.run, code)
  if (!given.interactive) note(`Nothing was posted. To post: ${commandFor("report", session.run, cwd)} --post`)
  return code
}
