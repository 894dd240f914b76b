import { reviewKey } from "../../engine/schema/call-keys.ts"
import { SEVERITIES } from "../../engine/schema/severity.ts"
import type { Finding, Round, Run } from "../../engine/schema/state.ts"
import { isBlocking, isReviewed, isUnresolved, isVerifying, lastRound } from "../../engine/state/select.ts"

/** Each row's place in the table, by `rankKey`. A lower rank comes first. */
export type Ranks = ReadonlyMap<string, number>

export const NO_RANKS: Ranks = new Map()

export function isUndecided(finding: Finding): boolean {
  return finding.decision.state === "open" && !isVerifying(finding)
}

/** Whether a round's findings are all in: its reviewers have answered or, without a model, the checks have run. */
export function hasAllFindings(run: Run, round: Round): boolean {
  return run.unmerged.length === 0 && (run.settings.hasModel ? isReviewed(run, round) : round.checkedSha256 !== null)
}

/** Whether every reviewer has answered or failed, so that no more findings will arrive by themselves. */
function haveAllStopped({ unmerged, answers, failures }: Run, round: Round): boolean {
  const keys = round.slots.map(({ name }) => reviewKey(round, name))
  return unmerged.length === 0 && keys.length > 0 && keys.every((key) => key in answers || key in failures)
}

/** Ranks blocking findings first, then other open ones, then the rest; within each, the worst and the undecided first. */
function rankOf(run: Run, finding: Finding): number {
  const group = isBlocking(run, finding) ? 0 : isUnresolved(finding) ? 1 : 2
  return group * 100 + SEVERITIES.indexOf(finding.severity) * 10 + (finding.decision.state === "open" ? 0 : 1)
}

/** A finding is ranked anew when a report joins it, since that can change its severity. */
export function rankKey({ id, reports }: Finding): string {
  return `${id}/${reports.length}`
}

/**
 * Ranks the findings that have no rank yet, once the round's findings are all in. A rank is then kept, so that a
 * decision never moves a row.
 */
export function updateRanks(ranks: Ranks, run: Run): Ranks {
  const round = lastRound(run)
  if (!round || !(hasAllFindings(run, round) || haveAllStopped(run, round))) return ranks
  const unranked = run.findings.filter((finding) => !ranks.has(rankKey(finding)))
  if (unranked.length === 0) return ranks
  return new Map([...ranks, ...unranked.map((finding) => [rankKey(finding), rankOf(run, finding)] as const)])
}
