import { undoRun } from "../../engine/run/undo.ts"
import type { Invocation } from "../commands.ts"
import { paragraph } from "../report/blocks.ts"
import { printResult } from "../report/print.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const keepMyEdits = invocation.flags["keep-my-edits"] ?? false
  const { id, paths } = await undoRun(storeOf(invocation), invocation.operand, { keepMyEdits })
  const said = `Took run ${id}'s edits out of ${paths.join(", ")}.`
  await printResult({ version: 1, run: id, paths }, () => [paragraph(said)], invocation)
  return 0
}
