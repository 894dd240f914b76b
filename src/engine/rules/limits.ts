import { count } from "../base/text/printable.ts"
import type { Round, Run } from "../schema/state.ts"
import { pause, type Step } from "../schema/steps.ts"
import { blockingFindings, roundLimit, workflowOf } from "../state/select.ts"
import { finishedCounts, growthByFixes, originalSize, trendOf } from "../state/trend.ts"

const GROWTH_LIMIT = { share: 0.5, bytes: 2048 }
const MAX_CHANGES_IN_A_ROW = 10

/** Pauses when fixes have grown the plan past both growth limits, counted from the size that the user last accepted. */
export function growthPause(run: Run): Step[] | undefined {
  if (run.target.kind !== "plan") return undefined
  const added = growthByFixes(run)
  const unagreed = added - run.growthWaived
  const agreedSize = originalSize(run) + run.growthWaived
  if (unagreed <= GROWTH_LIMIT.bytes || unagreed <= agreedSize * GROWTH_LIMIT.share) return undefined
  const percent = Math.round((100 * added) / Math.max(1, originalSize(run)))
  return pause("growth", `Fixes have grown the plan by ${percent}% (${(added / 1024).toFixed(1)} KB)`)
}

/**
 * Pauses when the target keeps changing. Otherwise a file that is always being written, such as this run's own output,
 * would restart the round for ever.
 */
export function externalChangesPause({ externalChanges }: Run): Step[] | undefined {
  if (externalChanges.changes < MAX_CHANGES_IN_A_ROW) return undefined
  return pause(
    "changed",
    `${externalChanges.paths[0] ?? "The text"} keeps changing. Stop what writes it, or have git ignore it`,
  )
}

export function roundLimitPause(run: Run, round: Round): Step[] | undefined {
  const limit = roundLimit(run)
  if (limit === null || round.number < limit) return undefined
  const open = blockingFindings(run).length
  const left = open > 0 ? `${count(open, "blocking finding")} open` : "changes that no reviewer has seen"
  return pause("round-limit", `The limit of ${count(limit, "round")} is reached, with ${left}`)
}

export function divergencePause(run: Run, round: Round): Step[] | undefined {
  if (workflowOf(run).adapts || round.waived.includes("diverging") || trendOf(run) !== "diverging") return undefined
  const [before, now] = finishedCounts(run).slice(-2)
  return pause(
    "diverging",
    `The review is diverging: blocking findings rose from ${before?.blocking} to ${now?.blocking}`,
  )
}
