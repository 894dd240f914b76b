import { resolve } from "node:path"
import { UserError } from "../../engine/base/errors.ts"
import { abortThenExitOnStop } from "../../engine/base/signals.ts"
import { count } from "../../engine/base/text/printable.ts"
import { tryLock } from "../../engine/storage/lock.ts"
import { stateHome } from "../../engine/storage/store.ts"
import { MODEL_ARMS } from "../../eval/arms/arm.ts"
import { type ArmSetup, setUpArms } from "../../eval/arms/setup.ts"
import { bundledCases } from "../../eval/bundled.ts"
import { loadCases } from "../../eval/cases.ts"
import { describeCost, type Trial } from "../../eval/estimate.ts"
import { type ResultsByCase, runChecks, runTrials } from "../../eval/evaluate.ts"
import { hiddenPaths } from "../../eval/hidden.ts"
import { printStatus, showProgress } from "../../eval/progress.ts"
import { EVAL_EXIT_CODES, reportOf } from "../../eval/report.ts"
import { reportBlocks } from "../../eval/report-blocks.ts"
import { ResultCache } from "../../eval/result-cache.ts"
import { SpendLimit } from "../../eval/spend-limit.ts"
import { describeAgents, describeSet } from "../../eval/wording.ts"
import type { Invocation } from "../commands.ts"
import { isSpendingConfirmed } from "../confirm.ts"
import { printResult } from "../print-report.ts"
import { settingsOf } from "../settings.ts"

const PARALLEL = 3

export async function run(invocation: Invocation): Promise<number> {
  const { operand = null, cwd, env } = invocation
  const folder = operand === null ? bundledCases() : resolve(cwd, operand)
  const cases = await loadCases(folder, operand ?? folder)
  const armSetup = await setUpArms(folder, cases, env, { ...settingsOf(invocation), interactive: false })
  const results: ResultsByCase = new Map()
  for (const one of cases) results.set(one, { checks: await runChecks(one) })

  const spendLimit = new SpendLimit(armSetup?.maxCost ?? 0)
  const leftWith = armSetup && (await addModelArms(results, { armSetup, spendLimit, folder }, invocation))
  if (leftWith !== undefined) return leftWith
  const report = reportOf(results, {
    folder: operand,
    armSetup,
    spentUsd: spendLimit.isPriced ? spendLimit.spentUsd : null,
  })
  await printResult(report, () => reportBlocks(report), invocation)
  return EVAL_EXIT_CODES[report.status]
}

/** Adds the results of the arms that use a model. Returns an exit code if the user declines or interrupts. */
async function addModelArms(
  results: ResultsByCase,
  { armSetup, spendLimit, folder }: { armSetup: ArmSetup; spendLimit: SpendLimit; folder: string },
  invocation: Invocation,
): Promise<number | undefined> {
  const { flags, env } = invocation
  const home = stateHome(env)
  const cache = new ResultCache(home, armSetup.methods)
  const locks = MODEL_ARMS.map((arm) => tryLock(home, `eval:${armSetup.methods[arm]}`))
  try {
    if (locks.includes(undefined))
      throw new UserError("Another review-tui eval is measuring this model. Let it end first.")
    const cases = [...results.keys()]
    const trials: Trial[] = []
    for (const trial of cases.flatMap((one) => MODEL_ARMS.map((arm) => ({ one, arm })))) {
      const stored = flags.fresh ? undefined : cache.read(trial.one, trial.arm)
      if (stored) results.set(trial.one, { ...results.get(trial.one), [trial.arm]: { status: "finished", ...stored } })
      else trials.push(trial)
    }
    const kept = cases.length * MODEL_ARMS.length - trials.length
    const agents = trials.flatMap(({ arm }) => armSetup.agents[arm].map((agent) => ({ ...agent, backend: agent.name })))
    if (kept > 0) printStatus(`Using ${count(kept, "stored review")}; --fresh would measure again.`)
    if (trials.length === 0) return undefined

    const defects = cases.map(({ answers }) => answers.defect.length)
    printStatus(`${describeSet(invocation.operand ?? null, defects)}.`)
    printStatus(`To run: ${count(trials.length, "review")}, with ${describeAgents(agents)}.`)
    printStatus("Each case is reviewed by one plain prompt, then by review-tui's first round.")
    for (const line of describeCost(trials, armSetup)) printStatus(line)
    if (!flags.yes && !(await isSpendingConfirmed())) {
      printStatus("Nothing was spent.")
      return EVAL_EXIT_CODES.paused
    }
    if (flags.fresh) for (const { one, arm } of trials) cache.forget(one, arm)

    const signal = abortThenExitOnStop()
    const hidden = hiddenPaths(folder, cases, home)
    {
      using progress = showProgress(trials.length, spendLimit, process.stderr.isTTY === true && env.TERM !== "dumb")
      await runTrials(trials, results, {
        armSetup,
        cache,
        spendLimit,
        hidden,
        signal,
        progress,
        parallel: flags.parallel ?? PARALLEL,
      })
    }
    if (!signal.aborted) return undefined
    printStatus(
      `Stopped. Finished work is kept; to go on, run the command again${flags.fresh ? " without --fresh" : ""}.`,
    )
    return Number(signal.reason)
  } finally {
    for (const lock of locks) lock?.release()
  }
}
