import type { EventOf } from "../schema/events.ts"
import type { Rejection } from "../schema/rejections.ts"
import { SEVERITIES } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"
import { type Group, groupReports, isLoose } from "./grouping.ts"
import { rowOf, severityOf } from "./rows.ts"

/** Merges and screens the reports that have come in. The result is logged, so a later merge cannot change the past. */
export function mergeReports(run: Run, rejections: readonly Rejection[]): EventOf<"merged"> {
  const loose = run.findings.filter((finding) => isLoose(run, finding))
  const formerIds = new Map(loose.flatMap(({ id, reports }) => reports.map((report) => [report.id, id])))
  const unclaimed = new Set(formerIds.values())
  let lastId = run.lastId

  function idFor({ finding, joined }: Group): string {
    if (finding) return finding.id
    const former = joined.map((report) => formerIds.get(report.id) ?? "").find((id) => unclaimed.has(id))
    if (former) unclaimed.delete(former)
    return former ?? `F${++lastId}`
  }

  const rank = (group: Group): number => SEVERITIES.indexOf(severityOf(run, group))
  const rows = groupReports(run, rejections)
    .sort((a, b) => rank(a) - rank(b))
    .map((group) => rowOf(run, idFor(group), group))
  return { type: "merged", rows, dissolved: [...unclaimed], byUser: false }
}
