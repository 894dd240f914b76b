import { dollars } from "../../engine/base/money.ts"
import { count } from "../../engine/base/text/printable.ts"
import type { Status } from "../../engine/rules/outcome.ts"
import type { PlanRef } from "../../engine/schema/target.ts"
import { targetTitle } from "../../engine/schema/target.ts"
import { listRuns } from "../../engine/storage/run-index.ts"
import { allStores } from "../../engine/storage/runs.ts"
import type { Store } from "../../engine/storage/store.ts"
import type { RunSummary } from "../../engine/storage/summary.ts"
import { heading, type ReportBlock, type Span, textBlock } from "../../report/blocks.ts"
import { type ReportedRange, reportedRange } from "../../report/target.ts"
import { STATUS_TONES } from "../../report/wording.ts"
import type { Invocation } from "../commands.ts"
import { printResult } from "../print-report.ts"
import { storeOf } from "../store.ts"

interface ReadableRun {
  run: string
  status: Status
  reason: string
  target: PlanRef | ReportedRange
  started_at: string
  rounds: number
  cost_usd: number | null
}

type RunRow = ReadableRun | { run: string; status: "damaged"; reason: string }

export async function run(invocation: Invocation): Promise<number> {
  const store = storeOf(invocation)
  if (invocation.flags.all) return listAll(store.home, invocation)
  const runs = rowsOf(store)
  await printResult({ version: 1, runs }, () => table(runs), invocation)
  return 0
}

function rowsOf(store: Store): RunRow[] {
  return listRuns(store).map((entry) =>
    "damage" in entry ? { run: entry.id, status: "damaged", reason: entry.damage } : listed(entry),
  )
}

async function listAll(home: string, invocation: Invocation): Promise<number> {
  const groups = allStores(home)
    .map((store) => ({ repository: store.root, runs: rowsOf(store) }))
    .filter(({ runs }) => runs.length > 0)
  const runs = groups.flatMap(({ repository, runs }) => runs.map((one) => ({ ...one, repository })))
  const repositories = groups.map(({ repository, runs }) => ({ repository, ...totalsOf(runs) }))
  const blocks = (): ReportBlock[] => [
    ...groups.flatMap(({ repository, runs }) => [heading(`${repository}: ${describeTotals(runs)}`), ...table(runs)]),
    textBlock(`In all: ${describeTotals(runs)}`),
  ]
  await printResult({ version: 1, runs, repositories, totals: totalsOf(runs) }, blocks, invocation)
  return 0
}

/** `cost_usd` leaves out the `unpriced` runs, whose cost is unknown. */
function totalsOf(runs: readonly RunRow[]): { runs: number; passed: number; cost_usd: number; unpriced: number } {
  const costs = runs.flatMap((one) => (one.status === "damaged" ? [] : (one.cost_usd ?? [])))
  return {
    runs: runs.length,
    passed: runs.filter(({ status }) => status === "passed" || status === "conditional").length,
    cost_usd: costs.reduce((sum, cost) => sum + cost, 0),
    unpriced: runs.length - costs.length,
  }
}

function describeTotals(rows: readonly RunRow[]): string {
  const { runs, passed, cost_usd, unpriced } = totalsOf(rows)
  const unknown = unpriced > 0 ? `, and ${count(unpriced, "run")} of unknown cost` : ""
  return `${count(runs, "run")}, ${passed} passed, ${dollars(cost_usd)}${unknown}`
}

function listed(run: RunSummary): ReadableRun {
  return {
    run: run.id,
    status: run.status,
    reason: run.reason,
    target: run.target.kind === "plan" ? run.target : reportedRange(run.target),
    started_at: new Date(run.startedAt).toISOString(),
    rounds: run.rounds,
    cost_usd: run.costUsd,
  }
}

function table(runs: readonly RunRow[]): ReportBlock[] {
  if (runs.length === 0) return [textBlock("This repository has no runs yet. Start one: review-tui PLAN")]
  return [{ kind: "table", head: ["Run", "Started", "Status", "Rounds", "Cost", "Target"], rows: runs.map(row) }]
}

function row(entry: RunRow): Span[] {
  if (entry.status === "damaged") return [entry.run, "", { text: entry.status, tone: "bad" }, "", "", entry.reason]
  const started = localMinute(new Date(entry.started_at))
  const status = { text: entry.status, tone: STATUS_TONES[entry.status] }
  return [entry.run, started, status, `${entry.rounds}`, dollars(entry.cost_usd), targetTitle(entry.target)]
}

/** Writes a time as in `2026-01-31 09:05`. `toLocaleString` would take most of the time of a long list. */
function localMinute(time: Date): string {
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ")
}
