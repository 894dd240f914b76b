import type { Report, Similar } from "../schema/findings.ts"
import { identityOf } from "../schema/own-reports.ts"
import type { Rejection } from "../schema/rejections.ts"
import type { Finding, Run } from "../schema/state.ts"
import { firstRoundOf } from "../state/select.ts"
import { assignReports } from "./merge/assign.ts"
import type { PassageOf } from "./merge/profile.ts"
import { closestReports } from "./merge/similar.ts"

/**
 * The reports about one problem: those already `kept` together, those `joined` in this merge, and the finding or
 * remembered rejection that they belong to. A new group may be `similar` to an earlier one.
 */
export interface ReportGroup {
  kept: Report[]
  joined: Report[]
  finding?: Finding
  rejection?: Rejection
  similar?: Similar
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
export function groupReports(run: Run, stored: readonly Rejection[], passageOf: PassageOf): ReportGroup[] {
  // Round 0 tells the merge that these lines belong to another version of the text.
  const rejections = stored.map((one) => ({ ...one, reports: one.reports.map((report) => ({ ...report, round: 0 })) }))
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
  const isRaised = ({ round, rule }: Report): boolean => round === run.rounds.length && !rule
  const raised = [...fixed.flatMap((finding) => finding.reports).filter(isRaised), ...loose]
  // A finding that repeats a remembered rejection is still matched by that rejection's words.
  const remembered = new Map<string | null | undefined, Report[]>(rejections.map(({ id, reports }) => [id, reports]))
  const rows = groups.map((group) => ({
    reports: [...knownReports(group), ...(remembered.get(group.finding?.remembered) ?? [])],
    dismissed: isDismissed(run, group),
  }))
  const numbers = assignReports(rows, loose, raised, { passageOf })
  const placed = new Map<number | undefined, ReportGroup>(groups.entries())
  for (const report of loose) {
    const group = placed.get(numbers.get(report)) ?? { kept: [], joined: [] }
    group.joined.push(report)
    placed.set(numbers.get(report), group)
  }
  const decided = groups.filter(
    (group) => isDismissed(run, group) || group.kept.some((one) => one.round < run.rounds.length),
  )
  nameSimilar([...placed.values()].slice(groups.length), decided, passageOf)
  return [...placed.values()].filter((group) => group.joined.length > 0)
}

/** Tells each new group which of the `earlier` groups it resembles most, if any. */
function nameSimilar(groups: ReportGroup[], earlier: readonly ReportGroup[], passageOf: PassageOf): void {
  const owners = new Map(earlier.flatMap((group) => knownReports(group).map((report) => [report, group.finding])))
  const reports = groups.flatMap((group) => group.joined)
  const found = closestReports(reports, [...owners.keys()], passageOf)
  for (const group of groups) {
    const [best] = group.joined.flatMap((report) => found.get(report) ?? []).sort((a, b) => b.margin - a.margin)
    if (best) group.similar = { id: owners.get(best.closest)?.id ?? null, title: best.closest.title }
  }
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
  return [...kept, ...joined, ...(rejection?.reports ?? [])]
}

/** Whether a report that joined this group could be closed unseen: by a rejection, a skip or a fix by hand. */
function isDismissed(run: Run, { finding, rejection }: ReportGroup): boolean {
  if (!finding) return rejection !== undefined
  const { state, by } = finding.decision
  const isClosed = state === "skipped" || (state === "fixed" && finding.decidedIn === run.rounds.length)
  return state === "rejected" || (isClosed && by !== "screening")
}
