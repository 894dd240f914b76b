import type { Usage } from "../engine/agents/answer.ts"
import { addUsage } from "../engine/run/reduce.ts"
import { SEEN_IN, type SeenIn } from "./answers.ts"
import { ARMS, type Arm, NO_USAGE } from "./arms/arm.ts"
import type { Case } from "./cases.ts"
import type { Contestants } from "./contestants.ts"
import type { Result, Results } from "./evaluate.ts"
import { score } from "./score.ts"

export const EXIT_CODES = { complete: 0, paused: 3, error: 4 } as const

export type EvalReport = ReturnType<typeof reportOf>
export type ReportedCase = ReturnType<typeof reportedCase>
export type ReportedResult = ReturnType<typeof reportedResult>
export type Totals = ReturnType<typeof totalsOf>

interface Circumstances {
  /** Null for the bundled set. */
  folder: string | null
  contestants: Contestants | undefined
  spentUsd: number | null
}

/** The JSON report. Text and Markdown are drawn from it. */
export function reportOf(results: Results, { folder, contestants, spentUsd }: Circumstances) {
  const arms: readonly Arm[] = contestants ? ARMS : ["checks"]
  const compared = [...results].filter(([, byArm]) => arms.every((arm) => byArm[arm]?.status === "finished"))
  const all = [...results.values()].flatMap((byArm) => Object.values(byArm))
  const hasFailed = all.some(({ status }) => status === "failed")
  const status: keyof typeof EXIT_CODES = hasFailed ? "error" : compared.length < results.size ? "paused" : "complete"
  return {
    version: 1,
    status,
    folder,
    depth: contestants?.depth ?? null,
    compared: compared.map(([{ name }]) => name),
    arms: arms.map((arm) => ({
      arm,
      agents: (arm === "checks" ? [] : (contestants?.agents[arm] ?? [])).map(
        ({ role, name, model, effort, billing }) => ({ role, backend: name, model, effort, billing }),
      ),
      totals: compared.length > 0 ? totalsOf(arm, new Map(compared)) : null,
    })),
    spent_usd: spentUsd,
    caveats: [...new Set(all.flatMap((result) => (result.status === "finished" ? result.caveats : [])))],
    cases: [...results].map(([one, byArm]) => reportedCase(one, byArm)),
  }
}

function reportedCase(one: Case, byArm: Partial<Record<Arm, Result>>) {
  return {
    name: one.name,
    sha256: one.sha256,
    defects: one.answers.defect.map(({ examples: _, near_misses: __, ...defect }) => defect),
    results: ARMS.flatMap((arm) => (byArm[arm] ? [reportedResult(one, arm, byArm[arm])] : [])),
  }
}

export function reportedResult({ answers }: Case, arm: Arm, result: Result) {
  if (result.status !== "finished") return { arm, status: result.status, failure: result.failure }
  const { status, findings, elapsedMs, usage, resumed } = result
  return { arm, status, ...score(findings, answers), elapsed_ms: elapsedMs, usage: reportedUsage(usage), resumed }
}

function totalsOf(arm: Arm, compared: Results) {
  const scored = [...compared].flatMap(([{ answers }, { [arm]: result }]) =>
    result?.status === "finished" ? [{ ...result, ...score(result.findings, answers), planted: answers.defect }] : [],
  )
  const defects = scored.flatMap(({ planted, caught, caught_blocking }) =>
    planted.map(({ id, seen_in }) => ({ seen_in, caught: caught.includes(id), blocks: caught_blocking.includes(id) })),
  )
  const tally = (some: typeof defects) => ({
    defects: some.length,
    caught: some.filter(({ caught }) => caught).length,
    caught_blocking: some.filter(({ blocks }) => blocks).length,
  })
  const bySight = SEEN_IN.map((place) => [place, tally(defects.filter(({ seen_in }) => seen_in === place))])
  const falseIn = (some: typeof scored) => ({
    cases: some.length,
    findings: some.flatMap(({ false_blocking }) => false_blocking).length,
  })
  return {
    ...tally(defects),
    seen_in: Object.fromEntries(bySight) as Record<SeenIn, ReturnType<typeof tally>>,
    false_blocking: {
      sound: falseIn(scored.filter(({ planted }) => planted.length === 0)),
      flawed: falseIn(scored.filter(({ planted }) => planted.length > 0)),
    },
    elapsed_ms: scored.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0),
    usage: reportedUsage(scored.map(({ usage }) => usage).reduce(addUsage, NO_USAGE)),
  }
}

function reportedUsage({ input, cacheRead, cacheWrite, output, costUsd }: Usage) {
  return {
    input_tokens: input,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    output_tokens: output,
    cost_usd: costUsd,
  }
}
