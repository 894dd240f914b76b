import { count } from "../engine/base/text/printable.ts"
import { ARMS, type Arm } from "./arms/arm.ts"
import type { ArmSetup } from "./arms/setup.ts"
import type { EvalCase } from "./cases.ts"
import type { ArmResult, ResultsByCase } from "./evaluate.ts"
import { headToHead } from "./head-to-head.ts"
import { score } from "./score.ts"
import { reportedUsage, totalsOf } from "./totals.ts"

export const EVAL_EXIT_CODES = { complete: 0, paused: 3, error: 4 } as const

const NO_MODEL = 'No model was available, so only the checks ran. See "review-tui doctor".'

export type EvalReport = ReturnType<typeof reportOf>
export type ReportedCase = ReturnType<typeof reportedCase>
export type ReportedResult = ReturnType<typeof reportedResult>

interface ReportOptions {
  /** The folder of cases, or null for the bundled set. */
  folder: string | null
  armSetup: ArmSetup | undefined
  spentUsd: number | null
}

/** Builds the JSON report, from which the text and Markdown reports are rendered. */
export function reportOf(results: ResultsByCase, { folder, armSetup, spentUsd }: ReportOptions) {
  const arms: readonly Arm[] = armSetup ? ARMS : ["checks"]
  const compared = [...results].filter(([, byArm]) => arms.every((arm) => byArm[arm]?.status === "finished"))
  const all = [...results.values()].flatMap((byArm) => Object.values(byArm))
  const hasFailed = all.some(({ status }) => status === "failed")
  const status: keyof typeof EVAL_EXIT_CODES = hasFailed
    ? "error"
    : compared.length < results.size
      ? "paused"
      : "complete"
  return {
    version: 1,
    status,
    folder,
    depth: armSetup?.depth ?? null,
    compared: compared.map(([{ name }]) => name),
    arms: arms.map((arm) => ({
      arm,
      agents: (arm === "checks" ? [] : (armSetup?.agents[arm] ?? [])).map(({ role, name, model, effort, billing }) => ({
        role,
        backend: name,
        model,
        effort,
        billing,
      })),
      totals: compared.length > 0 ? totalsOf(arm, new Map(compared)) : null,
    })),
    head_to_head: armSetup && status === "complete" ? headToHeadOf(results) : null,
    spent_usd: spentUsd,
    caveats: armSetup ? caveatsOf(all, armSetup) : [NO_MODEL],
    cases: [...results].map(([one, byArm]) => reportedCase(one, byArm)),
  }
}

function headToHeadOf(results: ResultsByCase) {
  const plans = [...results]
    .filter(([{ answers }]) => answers.defect.length > 0)
    .map(([{ answers }, byArm]) => {
      const caught = (result?: ArmResult): string[] =>
        result?.status === "finished" ? score(result.findings, answers).caught : []
      return { checks: caught(byArm.checks), plain: caught(byArm.plain), review: caught(byArm.review) }
    })
  return plans.length > 0 ? headToHead(plans) : null
}

function caveatsOf(results: ArmResult[], { agents }: ArmSetup): string[] {
  const finished = results.filter((result) => result.status === "finished")
  const resumed = finished.filter(({ resumed }) => resumed).length
  const isSubscribed = Object.values(agents)
    .flat()
    .some(({ billing }) => billing === "subscription")
  const isSameModel = agents.review.every(({ name, model, effort }) =>
    agents.plain.some((plain) => plain.name === name && plain.model === model && plain.effort === effort),
  )
  return [
    ...new Set(finished.flatMap(({ caveats }) => caveats)),
    ...(isSameModel ? [] : ["The arms differ in model or effort, so a difference may not be the method's."]),
    ...(resumed > 0
      ? [`Time and cost include work that was cut off, in ${count(resumed, "resumed first round")}.`]
      : []),
    ...(isSubscribed ? ["A subscription's cost is given at list prices, and is not billed."] : []),
  ]
}

function reportedCase(one: EvalCase, byArm: Partial<Record<Arm, ArmResult>>) {
  return {
    name: one.name,
    sha256: one.sha256,
    defects: one.answers.defect.map(({ examples: _, near_misses: __, ...defect }) => defect),
    results: ARMS.flatMap((arm) => (byArm[arm] ? [reportedResult(one, arm, byArm[arm])] : [])),
  }
}

export function reportedResult({ answers }: EvalCase, arm: Arm, result: ArmResult) {
  if (result.status !== "finished") return { arm, status: result.status, failure: result.failure }
  const { status, findings, elapsedMs, usage, resumed } = result
  return { arm, status, ...score(findings, answers), elapsed_ms: elapsedMs, usage: reportedUsage(usage), resumed }
}
