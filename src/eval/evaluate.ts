import { Queue } from "../backends/queue.ts"
import { messageOf } from "../engine/base/errors.ts"
import type { Failure } from "../engine/schema/answer.ts"
import type { Backend } from "../engine/schema/backend.ts"
import { type Arm, type Attempt, type Finished, NO_USAGE } from "./arms/arm.ts"
import { checkFindings } from "./arms/checks.ts"
import { plainReview } from "./arms/plain.ts"
import { firstRound } from "./arms/review.ts"
import type { Case } from "./cases.ts"
import type { Contestants } from "./contestants.ts"
import { withCopy } from "./copy.ts"
import type { Job } from "./estimate.ts"
import type { ResultCache } from "./result-cache.ts"
import type { SpendLimit } from "./spend-limit.ts"

/** `stopped` is work that a limit cut off, or that was never begun. */
export type Result = (Finished & { status: "finished" }) | { status: "failed" | "stopped"; failure: Failure }
export type Results = Map<Case, Partial<Record<Arm, Result>>>

export interface Progress {
  began(job: Job): void
  notice(job: Job, line: string): void
  ended(job: Job, result: Result): void
}

export interface Contest {
  contestants: Contestants
  shelf: ResultCache
  spendLimit: SpendLimit
  hidden: string[]
  /** How many cases run side by side. */
  parallel: number
  signal: AbortSignal
  progress: Progress
}

/** Free and quick, so it is never stored. It also refuses a plan that cannot be reviewed, before any spending. */
export function runChecks(one: Case): Promise<Result> {
  return withCopy(one, async (copy) => {
    const started = performance.now()
    const findings = await checkFindings(copy)
    const elapsedMs = Math.round(performance.now() - started)
    return { status: "finished", findings, elapsedMs, usage: NO_USAGE, resumed: false, caveats: [] }
  })
}

/** A case's arms run in turn, so that a limit leaves whole cases to compare. */
export async function runJobs(jobs: Job[], results: Results, contest: Contest): Promise<void> {
  const queue = new Queue(contest.parallel)
  const inTurn = async (ofCase: Job[]): Promise<void> => {
    for (const job of ofCase) results.set(job.one, { ...results.get(job.one), [job.arm]: await runJob(job, contest) })
  }
  const cases = [...Map.groupBy(jobs, ({ one }) => one).values()]
  await Promise.all(cases.map((ofCase) => queue.inTurn(contest.signal, () => inTurn(ofCase))))
}

async function runJob(job: Job, contest: Contest): Promise<Result> {
  const { spendLimit, shelf, signal, progress } = contest
  const refusal = signal.aborted ? ({ kind: "cancelled", message: "Cancelled." } as const) : spendLimit.whyClosed
  if (refusal) return { status: "stopped", failure: refusal }
  progress.began(job)
  const attempt = await attemptAt(job, contest).catch(
    (error): Attempt => ({ failure: { kind: "incomplete", message: messageOf(error) } }),
  )
  if ("findings" in attempt) shelf.keep(job.one, job.arm, attempt)
  spendLimit.heed("failure" in attempt ? attempt.failure : undefined)
  const result = resultOf(attempt, contest)
  progress.ended(job, result)
  return result
}

function resultOf(attempt: Attempt, { spendLimit, signal }: Contest): Result {
  if ("findings" in attempt) return { status: "finished", ...attempt }
  const { failure } = attempt
  if (failure.kind === "spend-limit") return { status: "stopped", failure: spendLimit.whyClosed ?? failure }
  return { status: signal.aborted || failure.kind === "usage-limit" ? "stopped" : "failed", failure }
}

function attemptAt(job: Job, { contestants, spendLimit, shelf, hidden, signal, progress }: Contest): Promise<Attempt> {
  const { describe, run } = spendLimit.around(contestants.backend)
  const backend: Backend = {
    describe,
    run: (call, hooks) =>
      run(
        { ...call, hidden: [...call.hidden, ...hidden], hidesOutside: true },
        {
          ...hooks,
          onActivity(activity) {
            if (activity.kind === "notice") progress.notice(job, activity.line)
            hooks.onActivity(activity)
          },
        },
      ),
  }
  const { one, arm } = job
  return withCopy(one, (copy) =>
    arm === "plain"
      ? plainReview(copy, one.plan, { backend, signal })
      : firstRound(copy, { folder: shelf.folderOf(one, arm), depth: contestants.depth }, { backend, signal }),
  )
}
