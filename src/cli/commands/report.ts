import { readRun } from "../../engine/storage/runs.ts"
import { reportOfRun } from "../../report/of-run.ts"
import { note } from "../../report/output.ts"
import type { Invocation } from "../commands.ts"
import { posterFor } from "../post.ts"
import { printReport } from "../print-report.ts"
import { questionsFileOf } from "../questions-file.ts"
import { runArgument } from "../run-argument.ts"
import { artifactsFolder } from "../settings.ts"
import { storeOf } from "../store.ts"

export async function run(invocation: Invocation): Promise<number> {
  const store = storeOf(invocation)
  const stored = readRun(store, runArgument(invocation, store))
  const post = await posterFor(stored.target, invocation)
  const folder = artifactsFolder(invocation)
  if (folder) note((await import("../artifacts.ts")).writeAllArtifacts(stored, folder))
  const code = await printReport(reportOfRun(stored, invocation.cwd, questionsFileOf(store, stored)), invocation)
  return post ? post(stored, code) : code
}
