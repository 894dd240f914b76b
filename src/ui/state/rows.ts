import type { Finding, Run } from "../../engine/schema/state.ts"
import { basisOf } from "../../engine/state/proof.ts"
import { findingsOfRound, firstRoundOf, isBlocking, isUnresolved } from "../../engine/state/select.ts"
import { isUndecided, rankKey } from "./order.ts"
import { shownRound, type View } from "./view.ts"

let last: (Pick<View, "run" | "filter" | "ranks"> & { round: number; rows: Finding[] }) | undefined

/**
 * Returns the table's findings. While reviewers are reporting, they are in order of arrival, with those that are new in
 * the round first. After that the most pressing come first.
 */
export function rowsOf(view: View): Finding[] {
  const { run, filter, ranks } = view
  const round = shownRound(view)
  if (last?.run === run && last.round === round && last.filter === filter && last.ranks === ranks) return last.rows
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  const shown = findingsOfRound(run, round).filter((finding) =>
    words.every((word) => wordsOf(run, finding).includes(word)),
  )
  const { fresh = [], old = [] } = Object.groupBy(shown, (finding) =>
    firstRoundOf(finding) === round || (finding.returned && isRaisedIn(finding, round)) ? "fresh" : "old",
  )
  const rank = (finding: Finding): number => ranks.get(rankKey(finding)) ?? 0
  last = { run, round, filter, ranks, rows: [...fresh, ...old].sort((a, b) => rank(a) - rank(b)) }
  return last.rows
}

export function selectedRow(view: View): Finding | undefined {
  const rows = rowsOf(view)
  return rows.find((row) => row.id === view.selectedId) ?? rows[0]
}

/** Returns the id of the row to select after the view has changed from `before` to `now`. */
export function keepSelection(before: View, now: View): string | null {
  const rows = rowsOf(now)
  const round = shownRound(now)
  const wasRanked = now.ranks !== before.ranks && now.ranks.size > 0
  if (wasRanked && !now.touched) return (rows.find(isUndecided) ?? rows[0])?.id ?? null
  const report = shownRound(before) === round ? selectedRow(before)?.lead.id : undefined
  const same = report === undefined ? undefined : rows.find((row) => row.id === selectedRow(before)?.id)
  const kept = same ?? rows.find((row) => row.reports.some(({ id }) => id === report))
  const isDue = (row: Finding): boolean => isBlocking(now.run, row) || (isUnresolved(row) && isRaisedIn(row, round))
  if (kept && (now.touched || round === 1 || isDue(kept))) return kept.id
  const undecided = rows.find((row) => isDue(row) && row.decision.state === "open")
  return ((round > 1 ? (undecided ?? rows.find(isDue)) : undefined) ?? kept ?? rows[0])?.id ?? null
}

function isRaisedIn(finding: Finding, round: number): boolean {
  return finding.reports.some((report) => report.round === round)
}

function wordsOf(run: Run, finding: Finding): string {
  const { id, severity, decision, reports, note } = finding
  const fields = ["reviewer", "title", "problem", "path", "category"] as const
  const texts = reports.flatMap((report) => fields.map((field) => report[field]))
  const state = decision.state === "open" ? "open uncertain" : decision.state
  return [id, severity, state, basisOf(run, finding), note, ...texts].join("\n").toLowerCase()
}
