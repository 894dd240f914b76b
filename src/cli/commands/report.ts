import { readRun } from "../../engine/run/runs.ts"
import type { Invocation } from "../commands.ts"
import { reportOfRun } from "../report/of-run.ts"
import { printReport } from "../report/print.ts"
import { runArgument } from "../run-argument.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const store = storeOf(invocation)
  const stored = readRun(store, runArgument(invocation, store))
  return printReport(reportOfRun(stored, invocation.cwd), invocation)
}
