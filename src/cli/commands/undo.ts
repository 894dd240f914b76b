import { undoRun } from "../../engine/runtime/undo.ts"
import { readRun } from "../../engine/storage/runs.ts"
import { textBlock } from "../../report/blocks.ts"
import type { Invocation } from "../commands.ts"
import { printResult } from "../print-report.ts"
import { runArgument } from "../run-argument.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const keepMyEdits = invocation.flags["keep-my-edits"] ?? false
  const store = storeOf(invocation)
  const stored = readRun(store, runArgument(invocation, store))
  const { id, paths } = await undoRun(store, stored.id, { keepMyEdits })
  // The run's commits are only listed, never removed, because they may have been pushed.
  const commits = stored.commits
  const named = commits.map((commit) => commit.slice(0, 7)).join(", ")
  const said = [
    `Took run ${id}'s edits out of ${paths.join(", ")}.`,
    ...(named ? [`What it committed (${named}) stays in the history. Commit these files to record the undo.`] : []),
  ]
  await printResult({ version: 1, run: id, paths, commits }, () => said.map((text) => textBlock(text)), invocation)
  return 0
}
