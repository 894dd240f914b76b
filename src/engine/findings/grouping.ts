import type { Report } from "../schema/findings.ts"
import { identityOf } from "../schema/own-reports.ts"
import type { Rejection } from "../schema/rejections.ts"
import type { Finding, Run } from "../schema/state.ts"
import { firstRoundOf } from "../state/select.ts"
import { cluster } from "./merge/cluster.ts"

/**
 * The reports about one problem: those already `kept` together, those `joined` in this merge, and the finding or
 * remembered rejection that they belong to.
 */
export interface ReportGroup {
  kept: Report[]
  joined: Report[]
  finding?: Finding
  rejection?: Rejection
}

/**
 * Whether a merge may regroup a finding's reports. It may if the finding is new in this round, not pinned and not from
 * a built-in check, so the result does not depend on which reviewer finished first.
 */
export function mayRegroup(run: Run, finding: Finding): boolean {
  return (
    !finding.pinned && firstRoundOf(finding) === run.rounds.length && finding.reports.every((report) => !report.rule)
  )
}

/** Groups the unmerged reports, and returns the groups that gain one, new groups included. */
export function groupReports(run: Run, rejections: readonly Rejection[]): ReportGroup[] {
  const fixed = run.findings.filter((finding) => !mayRegroup(run, finding))
  const taken = new Set(fixed.map((finding) => finding.remembered))
  const groups: ReportGroup[] = [
    ...fixed.map((finding) => ({ kept: finding.reports, joined: [], finding })),
    ...rejections.filter(({ id }) => !taken.has(id)).map((rejection) => ({ kept: [], joined: [], rejection })),
  ]
  placeByIdentity(
    groups,
    run.unmerged.filter((report) => report.rule),
  )

  const loose = [
    ...run.findings.filter((finding) => mayRegroup(run, finding)).flatMap((finding) => finding.reports),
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

/** Groups the reports of built-in checks, which match exactly by rule, file and subject. */
function placeByIdentity(groups: ReportGroup[], reports: readonly Report[]): void {
  const byIdentity = new Map<string, ReportGroup>()
  for (const group of groups.toReversed()) {
    for (const report of knownReports(group)) if (report.rule) byIdentity.set(identityOf(report), group)
  }
  for (const report of reports) {
    const group = byIdentity.get(identityOf(report))
    if (group) group.joined.push(report)
    else groups.push({ kept: [], joined: [report] })
  }
}

function knownReports({ kept, joined, rejection }: ReportGroup): Report[] {
  // Round 0 tells the merge that these lines belong to another version of the text.
  return [...kept, ...joined, ...(rejection?.reports.map((report) => ({ ...report, round: 0 })) ?? [])]
}

function isDismissed({ finding, rejection }: ReportGroup): boolean {
  return rejection !== undefined || finding?.decision.state === "rejected"
}
