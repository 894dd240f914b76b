import { UserError } from "../../engine/base/errors.ts"
import { oneLine } from "../../engine/base/text/printable.ts"
import { resumeRun } from "../../engine/runtime/open.ts"
import { waitingQuestions } from "../../engine/state/questions.ts"
import { readRun } from "../../engine/storage/runs.ts"
import { note } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { configureRun } from "../configure-run.ts"
import { posterFor } from "../post.ts"
import { repliesInFile, repliesTo } from "../questions-file.ts"
import { runArgument } from "../run-argument.ts"
import { runSession } from "../run-session.ts"
import { settingsOf } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const { flags, env } = invocation
  const store = storeOf(invocation)
  const stored = readRun(store, runArgument(invocation, store))
  const settings = settingsOf(invocation)
  const replies = flags.answer ? repliesTo(waitingQuestions(stored), flags.answer) : repliesInFile(store, stored)
  if (replies.length > 0 && !stored.authoring && !settings.fix && !settings.interactive) {
    throw new UserError("An answer goes to the fixer, which edits the text. Add --fix.")
  }

  const post = await posterFor(stored.target, invocation)
  const { kind } = stored.target
  const chosen = await configureRun({ root: store.root, env, kind, given: settings, stored: stored.settings })
  const session = await resumeRun({ store, id: stored.id, ...chosen })
  for (const reply of replies) {
    const refusal = session.send(reply)
    if (refusal) {
      await session.close()
      throw new UserError(`An answer was refused: ${refusal}`)
    }
    note(oneLine(`${reply.question} → ${reply.answer}`))
  }
  const code = await runSession(session, invocation)
  return post ? post(session.run, code) : code
}
