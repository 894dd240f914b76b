import { constants } from "node:os"
import { EXIT_CODES } from "../engine/run/outcome.ts"
import type { Session } from "../engine/run/session.ts"
import type { Invocation } from "./commands.ts"
import { note, print } from "./output.ts"
import { describeStart, progressLines } from "./progress.ts"
import { saveQuestions } from "./questions-file.ts"
import { commandFor, resumeCommand } from "./report/next.ts"
import { reportOfRun } from "./report/of-run.ts"
import { printReport } from "./report/print.ts"
import { summaryBlocks } from "./report/sections.ts"
import { renderText } from "./report/text.ts"
import { storeOf } from "./store.ts"
import { lookOf } from "./terminal.ts"

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const
type StopSignal = (typeof STOP_SIGNALS)[number]
type Work = (session: Session) => Promise<StopSignal | undefined>

/** Takes an open session as far as it goes, in the TUI or headless, and returns the exit code. */
export async function conduct(session: Session, invocation: Invocation): Promise<number> {
  const { interactive, artifacts } = session.run.settings
  const finishArtifacts = artifacts ? (await import("./artifacts.ts")).keepArtifacts(session, artifacts) : undefined
  const signal = await untilStopped(session, interactive ? inTui : headless)
  if (finishArtifacts) note(finishArtifacts())
  const questionsFile = saveQuestions(storeOf(invocation), session.run)
  if (signal) {
    note(`Stopped. Nothing is lost; to go on: ${resumeCommand(session.run, invocation.cwd)}`)
    return exitCodeOf(signal)
  }
  const report = reportOfRun(session.run, invocation.cwd, questionsFile)
  if (!interactive) return printReport(report, invocation)
  const summary = summaryBlocks(report, commandFor("report", session.run, invocation.cwd))
  await print(renderText(summary, lookOf(invocation)))
  return EXIT_CODES[report.status]
}

async function inTui(session: Session): Promise<StopSignal | undefined> {
  const { showReview } = await import("../ui/review.tsx")
  return (await showReview(session)) === "interrupted" ? "SIGINT" : undefined
}

async function headless(session: Session): Promise<undefined> {
  note(describeStart(session))
  session.subscribe((update) => {
    for (const line of progressLines(update)) note(line)
  })
  session.start()
  await session.settled()
}

/** The first signal lets the session close. A second one ends a close that hangs. */
async function untilStopped(session: Session, work: Work): Promise<StopSignal | undefined> {
  const { promise: signalled, resolve } = Promise.withResolvers<StopSignal>()
  let onSignal: (signal: StopSignal) => void = resolve
  for (const signal of STOP_SIGNALS) process.on(signal, () => onSignal(signal))
  try {
    return await Promise.race([signalled, work(session)])
  } finally {
    onSignal = (signal) => process.exit(exitCodeOf(signal))
    await session.close()
  }
}

function exitCodeOf(signal: StopSignal): number {
  return 128 + constants.signals[signal]
}
