import { resolve } from "node:path"
import { UserError } from "../../engine/base/errors.ts"
import { count } from "../../engine/base/text/printable.ts"
import { tryLock } from "../../engine/storage/lock.ts"
import { stateHome } from "../../engine/storage/store.ts"
import { MODEL_ARMS } from "../../eval/arms/arm.ts"
import { BUNDLED, loadCases } from "../../eval/cases.ts"
import { isConfirmed, stopSignal } from "../../eval/consent.ts"
import { type Contestants, contestantsOf } from "../../eval/contestants.ts"
import { describeCost, type Job } from "../../eval/estimate.ts"
import { type Results, runChecks, runJobs } from "../../eval/evaluate.ts"
import { hiddenPaths } from "../../eval/hidden.ts"
import { showProgress, tell } from "../../eval/progress.ts"
import { EXIT_CODES, reportOf } from "../../eval/report.ts"
import { reportBlocks } from "../../eval/report-blocks.ts"
import { ResultCache } from "../../eval/result-cache.ts"
import { SpendLimit } from "../../eval/spend-limit.ts"
import { describeAgents, describeSet } from "../../eval/wording.ts"
import type { Invocation } from "../commands.ts"
import { printResult } from "../print-report.ts"
import { settingsOf } from "../settings.ts"

const PARALLEL = 3

export async function run(invocation: Invocation): Promise<number> {
  const { operand = null, cwd, env } = invocation
  const folder = operand === null ? BUNDLED : resolve(cwd, operand)
  const cases = await loadCases(folder, operand ?? folder)
  const contestants = await contestantsOf(folder, cases, env, { ...settingsOf(invocation), interactive: false })
  const results: Results = new Map()
  for (const one of cases) results.set(one, { checks: await runChecks(one) })

  const spendLimit = new SpendLimit(contestants?.maxCost ?? 0)
  const leftWith = contestants && (await addModelArms(results, { contestants, spendLimit, folder }, invocation))
  if (leftWith !== undefined) return leftWith
  const report = reportOf(results, {
    folder: operand,
    contestants,
    spentUsd: spendLimit.isPriced ? spendLimit.spentUsd : null,
  })
  await printResult(report, () => reportBlocks(report), invocation)
  return EXIT_CODES[report.status]
}

/** Gives an exit code if the user declines or interrupts. */
async function addModelArms(
  results: Results,
  { contestants, spendLimit, folder }: { contestants: Contestants; spendLimit: SpendLimit; folder: string },
  invocation: Invocation,
): Promise<number | undefined> {
  const { flags, env } = invocation
  const home = stateHome(env)
  const shelf = new ResultCache(home, contestants.methods)
  const locks = MODEL_ARMS.map((arm) => tryLock(home, `eval:${contestants.methods[arm]}`))
  try {
    if (locks.includes(undefined))
      throw new UserError("Another review-tui eval is measuring this model. Let it end first.")
    const cases = [...results.keys()]
    const jobs: Job[] = []
    for (const job of cases.flatMap((one) => MODEL_ARMS.map((arm) => ({ one, arm })))) {
      const stored = flags.fresh ? undefined : shelf.read(job.one, job.arm)
      if (stored) results.set(job.one, { ...results.get(job.one), [job.arm]: { status: "finished", ...stored } })
      else jobs.push(job)
    }
    const kept = cases.length * MODEL_ARMS.length - jobs.length
    const agents = jobs.flatMap(({ arm }) =>
      contestants.agents[arm].map((agent) => ({ ...agent, backend: agent.name })),
    )
    if (kept > 0) tell(`Using ${count(kept, "stored review")}; --fresh would measure again.`)
    if (jobs.length === 0) return undefined

    const defects = cases.map(({ answers }) => answers.defect.length)
    tell(`${describeSet(invocation.operand ?? null, defects)}.`)
    tell(`To run: ${count(jobs.length, "review")}, with ${describeAgents(agents)}.`)
    tell("Each case is reviewed by one plain prompt, then by review-tui's first round.")
    for (const line of describeCost(jobs, contestants)) tell(line)
    if (!flags.yes && !(await isConfirmed())) {
      tell("Nothing was spent.")
      return EXIT_CODES.paused
    }
    if (flags.fresh) for (const { one, arm } of jobs) shelf.forget(one, arm)

    const signal = stopSignal()
    const hidden = hiddenPaths(folder, cases, home)
    {
      using progress = showProgress(jobs.length, spendLimit, process.stderr.isTTY === true && env.TERM !== "dumb")
      await runJobs(jobs, results, {
        contestants,
        shelf,
        spendLimit,
        hidden,
        signal,
        progress,
        parallel: flags.parallel ?? PARALLEL,
      })
    }
    if (!signal.aborted) return undefined
    tell(`Stopped. Finished work is kept; to go on, run the command again${flags.fresh ? " without --fresh" : ""}.`)
    return Number(signal.reason)
  } finally {
    for (const lock of locks) lock?.release()
  }
}
