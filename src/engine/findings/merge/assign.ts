import type { Report } from "../../schema/findings.ts"
import { answerOf } from "./boilerplate.ts"
import { cluster, type FixedRow, type MergeOptions } from "./cluster.ts"

/**
 * Places the reports of one round, and gives each loose report's group as `cluster` does. `raised` holds all that
 * agents have reported in the round so far, the loose reports included.
 *
 * A report cannot leave an earlier row again, so that join must not depend on who has answered yet. Each answer is
 * therefore matched alone against what was known before the reviewers began. The reports that match nothing are then
 * grouped with each other, and with the rows that only this round has raised.
 */
export function assignReports(
  rows: readonly FixedRow[],
  loose: readonly Report[],
  raised: readonly Report[],
  options: MergeOptions = {},
): Map<Report, number> {
  const [isLoose, isRaised] = [new Set(loose), new Set(raised)]
  const earlier = rows.map((row) => ({ ...row, reports: row.reports.filter((report) => !isRaised.has(report)) }))
  const groups = new Map<Report, number>()
  if (earlier.some(({ reports }) => reports.length > 0)) {
    for (const answer of Map.groupBy(raised, answerOf).values()) {
      if (!answer.some((report) => isLoose.has(report))) continue
      for (const [report, group] of paired(answer, cluster(earlier, answer, options))) {
        if (group < rows.length && isLoose.has(report)) groups.set(report, group)
      }
    }
  }
  const fresh = rows.map((row, at) => (earlier[at]?.reports.length ? { ...row, reports: [] } : row))
  const rest = loose.filter((report) => !groups.has(report))
  return new Map([...groups, ...paired(rest, cluster(fresh, rest, options))])
}

function paired(reports: readonly Report[], groups: readonly number[]): [Report, number][] {
  return groups.flatMap((group, at) => (reports[at] ? [[reports[at], group] as [Report, number]] : []))
}
