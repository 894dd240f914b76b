import type { Usage } from "../engine/schema/answer.ts"
import { addUsage } from "../engine/state/reduce.ts"
import { SEEN_IN, type SeenIn } from "./answers.ts"
import { type Arm, NO_USAGE } from "./arms/arm.ts"
import type { ResultsByCase } from "./evaluate.ts"
import { score } from "./score.ts"

export type Totals = ReturnType<typeof totalsOf>

export function totalsOf(arm: Arm, compared: ResultsByCase) {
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
    other_findings: scored
      .flatMap(({ findings }) => findings)
      .filter(({ counts_as }) => counts_as === "fair" || counts_as === "unscored").length,
    wrongly_dismissed: scored.flatMap(({ missed, findings }) =>
      missed.filter((id) => findings.some(({ describes }) => describes.some(({ defect }) => defect === id))),
    ).length,
    elapsed_ms: scored.reduce((sum, { elapsedMs }) => sum + elapsedMs, 0),
    usage: reportedUsage(scored.map(({ usage }) => usage).reduce(addUsage, NO_USAGE)),
  }
}

export function reportedUsage({ input, cacheRead, cacheWrite, output, costUsd }: Usage) {
  return {
    input_tokens: input,
    cache_read_tokens: cacheRead,
    cache_write_tokens: cacheWrite,
    output_tokens: output,
    cost_usd: costUsd,
  }
}
