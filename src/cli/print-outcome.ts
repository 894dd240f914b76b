import { EXIT_CODES } from "../engine/rules/outcome.ts"
import type { Run } from "../engine/schema/state.ts"
import { reportOfRun } from "../report/of-run.ts"
import { note, print } from "../report/output.ts"
import { summaryBlocks } from "../report/sections.ts"
import { commandFor, resumeCommand } from "../report/suggested-commands.ts"
import { renderText } from "../report/text.ts"
import type { Invocation } from "./commands.ts"
import { printReport } from "./print-report.ts"
import { saveQuestions } from "./questions-file.ts"
import { storeOf } from "./store.ts"
import { textStyleOf } from "./terminal.ts"

export function printStopped(run: Run, invocation: Invocation): void {
  saveQuestions(storeOf(invocation), run)
  note(`Stopped. Nothing is lost; to go on: ${resumeCommand(run, invocation.cwd)}`)
}

/** Prints the report, or after the TUI its summary, and returns the exit code. */
export async function printOutcome(run: Run, invocation: Invocation): Promise<number> {
  const report = reportOfRun(run, invocation.cwd, saveQuestions(storeOf(invocation), run))
  if (!run.settings.interactive) return printReport(report, invocation)
  const summary = summaryBlocks(report, commandFor("report", run, invocation.cwd))
  await print(renderText(summary, textStyleOf(invocation)))
  return EXIT_CODES[report.status]
}
