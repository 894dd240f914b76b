import type { Finding } from "../../engine/schema/state.ts"
import { findingsOfRound, firstRoundOf, isBlocking, isUnresolved } from "../../engine/state/select.ts"
import { shownRound, type View } from "./view.ts"

let last: { run: View["run"]; round: number; filter: string; rows: Finding[] } | undefined

/** Returns the table's findings, with those that are new in the round first. A decision never moves a row. */
export function rowsOf(view: View): Finding[] {
  const { run, filter } = view
  const round = shownRound(view)
  if (last?.run === run && last.round === round && last.filter === filter) return last.rows
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean)
  const shown = findingsOfRound(run, round).filter((finding) => words.every((word) => wordsOf(finding).includes(word)))
  const { fresh = [], old = [] } = Object.groupBy(shown, (finding) =>
    firstRoundOf(finding) === round || (finding.returned && isRaisedIn(finding, round)) ? "fresh" : "old",
  )
  last = { run, round, filter, rows: [...fresh, ...old] }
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

function wordsOf({ id, severity, decision, reports, note }: Finding): string {
  const fields = ["reviewer", "title", "problem", "path", "category"] as const
  const texts = reports.flatMap((report) => fields.map((field) => report[field]))
  const state = decision.state === "open" ? "open uncertain" : decision.state
  return [id, severity, state, note, ...texts].join("\n").toLowerCase()
}
