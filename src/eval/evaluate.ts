import { messageOf } from "../engine/base/errors.ts"
import { Semaphore } from "../engine/base/semaphore.ts"
import type { Failure } from "../engine/schema/answer.ts"
import type { Backend } from "../engine/schema/backend.ts"
import { type Arm, type Attempt, type FinishedReview, NO_USAGE } from "./arms/arm.ts"
import { checkFindings } from "./arms/checks.ts"
import { plainReview } from "./arms/plain.ts"
import { firstRound } from "./arms/review.ts"
import type { ArmSetup } from "./arms/setup.ts"
import type { EvalCase } from "./cases.ts"
import { withCopy } from "./copy.ts"
import type { Trial } from "./estimate.ts"
import type { ResultCache } from "./result-cache.ts"
import type { SpendLimit } from "./spend-limit.ts"

/** The outcome of one arm on one case. `stopped` means that it was cut off or never started. */
export type ArmResult = (FinishedReview & { status: "finished" }) | { status: "failed" | "stopped"; failure: Failure }
export type ResultsByCase = Map<EvalCase, Partial<Record<Arm, ArmResult>>>

export interface Progress {
  began(trial: Trial): void
  notice(trial: Trial, line: string): void
  ended(trial: Trial, result: ArmResult): void
}

export interface Evaluation {
  armSetup: ArmSetup
  cache: ResultCache
  spendLimit: SpendLimit
  hidden: string[]
  /** How many cases run in parallel. */
  parallel: number
  signal: AbortSignal
  progress: Progress
}

/**
 * Runs the checks on a case. They are free and quick, so the result is not stored. Running them first also refuses a
 * plan that cannot be reviewed before any money is spent.
 */
export function runChecks(one: EvalCase): Promise<ArmResult> {
  return withCopy(one, async (copy) => {
    const started = performance.now()
    const findings = await checkFindings(copy)
    const elapsedMs = Math.round(performance.now() - started)
    return { status: "finished", findings, elapsedMs, usage: NO_USAGE, resumed: false, caveats: [] }
  })
}

/**
 * Runs the trials and adds to `results`. A case's arms run in turn, so hitting a limit leaves whole cases to compare.
 */
export async function runTrials(trials: Trial[], results: ResultsByCase, evaluation: Evaluation): Promise<void> {
  const queue = new Semaphore(evaluation.parallel)
  const inTurn = async (ofCase: Trial[]): Promise<void> => {
    for (const trial of ofCase)
      results.set(trial.one, { ...results.get(trial.one), [trial.arm]: await runTrial(trial, evaluation) })
  }
  const cases = [...Map.groupBy(trials, ({ one }) => one).values()]
  await Promise.all(cases.map((ofCase) => queue.run(evaluation.signal, () => inTurn(ofCase))))
}

async function runTrial(trial: Trial, evaluation: Evaluation): Promise<ArmResult> {
  const { spendLimit, cache, signal, progress } = evaluation
  const refusal = signal.aborted ? ({ kind: "cancelled", message: "Cancelled." } as const) : spendLimit.stopReason
  if (refusal) return { status: "stopped", failure: refusal }
  progress.began(trial)
  const attempt = await attemptAt(trial, evaluation).catch(
    (error): Attempt => ({ failure: { kind: "incomplete", message: messageOf(error) } }),
  )
  if ("findings" in attempt) cache.keep(trial.one, trial.arm, attempt)
  spendLimit.recordOutcome("failure" in attempt ? attempt.failure : undefined)
  const result = resultOf(attempt, evaluation)
  progress.ended(trial, result)
  return result
}

function resultOf(attempt: Attempt, { spendLimit, signal }: Evaluation): ArmResult {
  if ("findings" in attempt) return { status: "finished", ...attempt }
  const { failure } = attempt
  if (failure.kind === "spend-limit") return { status: "stopped", failure: spendLimit.stopReason ?? failure }
  return { status: signal.aborted || failure.kind === "usage-limit" ? "stopped" : "failed", failure }
}

function attemptAt(
  trial: Trial,
  { armSetup, spendLimit, cache, hidden, signal, progress }: Evaluation,
): Promise<Attempt> {
  const { describe, run } = spendLimit.around(armSetup.backend)
  const backend: Backend = {
    describe,
    run: (call, hooks) =>
      run(call, {
        ...hooks,
        onActivity(activity) {
          if (activity.kind === "notice") progress.notice(trial, activity.line)
          hooks.onActivity(activity)
        },
      }),
  }
  const { one, arm } = trial
  return withCopy(one, (copy) =>
    arm === "plain"
      ? plainReview(copy, one.plan, { backend, signal, hidden })
      : firstRound(copy, { folder: cache.folderOf(one, arm), depth: armSetup.depth }, { backend, signal, hidden }),
  )
}
