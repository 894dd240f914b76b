import { readRun } from "../../engine/storage/runs.ts"
import { reportOfRun } from "../../report/of-run.ts"
import { note } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { printReport } from "../print-report.ts"
import { questionsFileOf } from "../questions-file.ts"
import { runArgument } from "../run-argument.ts"
import { artifactsFolder } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const store = storeOf(invocation)
  const stored = readRun(store, runArgument(invocation, store))
  const folder = artifactsFolder(invocation)
  if (folder) note((await import("../artifacts.ts")).writeAllArtifacts(stored, folder))
  return printReport(reportOfRun(stored, invocation.cwd, questionsFileOf(store, stored)), invocation)
}
