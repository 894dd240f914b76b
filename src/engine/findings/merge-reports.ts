import type { EventOf } from "../schema/events.ts"
import type { Rejection } from "../schema/rejections.ts"
import { SEVERITIES } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"
import type { Target } from "../schema/target.ts"
import { groupReports, mayRegroup, type ReportGroup } from "./grouping.ts"
import { passagesIn } from "./passage.ts"
import { rowOf, severityOf } from "./rows.ts"

/** Merges the new reports into findings and screens them. The result is logged, so a replay never merges again. */
export function mergeReports(run: Run, rejections: readonly Rejection[], target: Target): EventOf<"merged"> {
  const loose = run.findings.filter((finding) => mayRegroup(run, finding))
  const formerIds = new Map(loose.flatMap(({ id, reports }) => reports.map((report) => [report.id, id])))
  const unclaimed = new Set(formerIds.values())
  let lastId = run.lastId

  /** Reuses the id that one of the group's reports had before the regrouping, so that ids stay stable on screen. */
  function idFor({ finding, joined }: ReportGroup): string {
    if (finding) return finding.id
    const former = joined.map((report) => formerIds.get(report.id) ?? "").find((id) => unclaimed.has(id))
    if (former) unclaimed.delete(former)
    return former ?? `F${++lastId}`
  }

  const rank = (group: ReportGroup): number => SEVERITIES.indexOf(severityOf(run, group))
  const rows = groupReports(run, rejections, passagesIn(run, target))
    .sort((a, b) => rank(a) - rank(b))
    .map((group) => rowOf(run, idFor(group), group))
  return { type: "merged", rows, dissolved: [...unclaimed], byUser: false }
}
