import { count } from "../../engine/base/text/printable.ts"
import { writeRecord } from "../../engine/storage/records.ts"
import { textBlock } from "../../report/blocks.ts"
import type { Invocation } from "../commands.ts"
import { printResult } from "../print-report.ts"
import { runArgument } from "../run-argument.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const store = storeOf(invocation)
  const { path, record } = writeRecord(store, runArgument(invocation, store))
  const { pass, rejections } = record
  const said = [
    `Wrote ${pass ? "a pass" : "no pass"} and ${count(rejections.length, "rejection")} to ${path}. Commit that file to share it.`,
    "It counts only with --trust-records, because anyone who can commit can write one.",
  ]
  const result = { version: 1, path, passed: pass !== null, rejections: rejections.length }
  await printResult(result, () => said.map((text) => textBlock(text)), invocation)
  return 0
}
