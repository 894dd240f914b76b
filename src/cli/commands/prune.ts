import { count } from "../../engine/base/text/printable.ts"
import { targetTitle } from "../../engine/schema/target.ts"
import { deleteRuns, type Pruning, planPruning } from "../../engine/storage/prune.ts"
import { type ReportBlock, textBlock } from "../../report/blocks.ts"
import { print } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { isConfirmed } from "../confirm.ts"
import { printResult } from "../print-report.ts"
import { storeOf } from "../store.ts"
import { isInteractive } from "../terminal.ts"

const DEFAULT_DAYS = 30
const DAY_MS = 24 * 60 * 60 * 1000

export async function run(invocation: Invocation): Promise<number> {
  const { "older-than": days = DEFAULT_DAYS, yes } = invocation.flags
  const store = storeOf(invocation)
  const pruning = await planPruning(store, Date.now() - days * DAY_MS)
  const { doomed, kept } = pruning
  const deleted = yes ? deleteRuns(store, pruning) : []
  const asks = !yes && doomed.length > 0 && isInteractive(invocation) && process.stdin.isTTY
  const done = (ids: readonly string[]): string =>
    `Deleted ${count(ids.length, "run")}.${ids.length < doomed.length ? " The others stay, because one is in use." : ""}`
  const closing = yes ? done(deleted) : "Nothing was deleted. Add --yes to delete them."
  const result = { version: 1, prunable: doomed.map(({ id }) => id), deleted, kept }
  const blocks = (): ReportBlock[] => [
    ...preview(pruning, days),
    ...(doomed.length === 0 || asks ? [] : [textBlock(closing)]),
  ]
  await printResult(result, blocks, invocation)
  if (asks)
    await print((await isConfirmed("\nDelete them?")) ? done(deleteRuns(store, pruning)) : "Nothing was deleted.")
  return 0
}

function preview({ doomed, kept }: Pruning, days: number): ReportBlock[] {
  const staying = [...Map.groupBy(kept, ({ why }) => why)].map(([why, runs]) => [
    `${count(runs.length, "older run")} kept: ${runs.length > 1 ? why.replace(/^it /, "each ") : why}`,
  ])
  const reasons: ReportBlock[] = staying.length > 0 ? [{ kind: "list", items: staying }] : []
  if (doomed.length === 0)
    return [textBlock(`No run that is older than ${count(days, "day")} can be deleted.`), ...reasons]
  const kilobytes = Math.ceil(doomed.reduce((sum, { bytes }) => sum + bytes, 0) / 1000)
  const size = kilobytes < 1000 ? `${kilobytes} KB` : `${(kilobytes / 1000).toFixed(1)} MB`
  const rows = doomed.map(({ id, updatedAt, status, target }) => [
    id,
    new Date(updatedAt).toISOString().slice(0, 10),
    status,
    targetTitle(target),
  ])
  return [
    { kind: "table", head: ["Run", "Last used", "Status", "Target"], rows },
    textBlock(`${count(doomed.length, "run")}, ${size}. A deleted run cannot be resumed or undone.`),
    ...reasons,
  ]
}
