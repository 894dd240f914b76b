import type { Report } from "../schema/findings.ts"
import { identityOf } from "../schema/own-reports.ts"
import type { Rejection } from "../schema/rejections.ts"
import type { Finding, Run } from "../schema/state.ts"
import { firstRoundOf } from "../state/select.ts"
import { cluster } from "./merge/cluster.ts"

/** One issue: the reports that stay together, those that join them now, and what is known of it already. */
export interface Group {
  kept: Report[]
  joined: Report[]
  finding?: Finding
  rejection?: Rejection
}

/** A row of this round that no one has touched is grouped afresh, so the table does not depend on who finished first. */
export function isLoose(run: Run, finding: Finding): boolean {
  return (
    !finding.pinned && firstRoundOf(finding) === run.rounds.length && finding.reports.every((report) => !report.rule)
  )
}

/** The groups that gain a report, new ones included. */
export function groupReports(run: Run, rejections: readonly Rejection[]): Group[] {
  const fixed = run.findings.filter((finding) => !isLoose(run, finding))
  const taken = new Set(fixed.map((finding) => finding.remembered))
  const groups: Group[] = [
    ...fixed.map((finding) => ({ kept: finding.reports, joined: [], finding })),
    ...rejections.filter(({ id }) => !taken.has(id)).map((rejection) => ({ kept: [], joined: [], rejection })),
  ]
  placeByIdentity(
    groups,
    run.unmerged.filter((report) => report.rule),
  )

  const loose = [
    ...run.findings.filter((finding) => isLoose(run, finding)).flatMap((finding) => finding.reports),
    ...run.unmerged.filter((report) => !report.rule),
  ]
  const rows = groups.map((group) => ({ reports: knownReports(group), dismissed: isDismissed(group) }))
  const placed = new Map(groups.entries())
  const indexes = loose.length > 0 ? cluster(rows, loose) : []
  for (const [position, report] of loose.entries()) {
    const index = indexes[position] ?? -1 - position
    const group = placed.get(index) ?? { kept: [], joined: [] }
    group.joined.push(report)
    placed.set(index, group)
  }
  return [...placed.values()].filter((group) => group.joined.length > 0)
}

function placeByIdentity(groups: Group[], reports: readonly Report[]): void {
  const byIdentity = new Map<string, Group>()
  for (const group of groups.toReversed()) {
    for (const report of knownReports(group)) if (report.rule) byIdentity.set(identityOf(report), group)
  }
  for (const report of reports) {
    const group = byIdentity.get(identityOf(report))
    if (group) group.joined.push(report)
    else groups.push({ kept: [], joined: [report] })
  }
}

function knownReports({ kept, joined, rejection }: Group): Report[] {
  // Round 0 tells the merge that these lines belong to another version of the text.
  return [...kept, ...joined, ...(rejection?.reports.map((report) => ({ ...report, round: 0 })) ?? [])]
}

function isDismissed({ finding, rejection }: Group): boolean {
  return rejection !== undefined || finding?.decision.state === "rejected"
}
