import { undoRun } from "../../engine/run/undo.ts"
import type { Invocation } from "../commands.ts"
import { paragraph } from "../report/blocks.ts"
import { printResult } from "../report/print.ts"
import { runArgument } from "../run-argument.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const keepMyEdits = invocation.flags["keep-my-edits"] ?? false
  const store = storeOf(invocation)
  const { id, paths } = await undoRun(store, runArgument(invocation, store), { keepMyEdits })
  const said = `Took run ${id}'s edits out of ${paths.join(", ")}.`
  await printResult({ version: 1, run: id, paths }, () => [paragraph(said)], invocation)
  return 0
}
