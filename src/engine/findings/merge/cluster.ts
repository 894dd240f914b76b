import type { Report } from "../../schema/findings.ts"
import { affinity, NEVER, THRESHOLDS, type Thresholds } from "./affinity.ts"
import { candidates } from "./candidates.ts"
import { agglomerate, type Cluster, link } from "./linkage.ts"
import { type PassageOf, profiles, type ReportProfile } from "./profile.ts"

const MOST_COMPARED = 48
/** Shrinks the affinity to a rejected row, so that of two rows that fit equally well the other is chosen. */
const DISMISSED_WEIGHT = 0.99

/** A row that can gain reports. `dismissed` means that it is closed, as by a rejection, and would stay so. */
export type FixedRow = { reports: readonly Report[]; dismissed: boolean }

export type MergeOptions = { passageOf?: PassageOf; thresholds?: Thresholds }

/**
 * Gives each loose report its group: an index below `rows.length` joins that row, a higher one is a new group.
 * Rows never merge or split. Lines are compared within a round only, so a report from another run needs a round
 * number that this run does not use.
 */
export function cluster(
  rows: readonly FixedRow[],
  loose: readonly Report[],
  { passageOf, thresholds = THRESHOLDS }: MergeOptions = {},
): number[] {
  if (loose.length === 0) return []
  const rowOf = new Map(rows.flatMap(({ reports }, row) => reports.map((report) => [report, row] as const)))
  const all = profiles(inFixedOrder([...new Set([...rowOf.keys(), ...loose])]), passageOf)
  const dismissed = ({ report }: ReportProfile): boolean => rows[rowOf.get(report) ?? rows.length]?.dismissed ?? false
  const total = (a: Cluster<ReportProfile>, b: Cluster<ReportProfile>): number => {
    let sum = 0
    const [some, others] = [sampleOf(a.members), sampleOf(b.members)]
    for (const one of some) {
      for (const other of others) {
        const silenced = dismissed(one) ? other : dismissed(other) ? one : undefined
        sum += affinity(one, other, { thresholds, count: all.length, silenced }) * (silenced ? DISMISSED_WEIGHT : 1)
      }
      if (sum === NEVER) break
    }
    return sum * (a.members.length / some.length) * (b.members.length / others.length)
  }

  const fixed = rows.map((_, row) => emptyGroup(row))
  const homes = all.map((profile) => {
    const home = fixed[rowOf.get(profile.report) ?? rows.length] ?? emptyGroup(null)
    home.members.push(profile)
    return home
  })
  for (const [at, near] of candidates(all).entries()) {
    for (const other of near) if (homes[at] && homes[other]) link(homes[at], homes[other], total)
  }
  const groups = [...new Set(homes)]
  agglomerate(groups, total)

  const numbers = new Map<Report, number>()
  let unused = rows.length
  for (const { members, row } of groups.filter((group) => group.members.length > 0)) {
    const number = row ?? unused++
    for (const { report } of members) numbers.set(report, number)
  }
  return loose.map((report) => numbers.get(report) ?? unused++)
}

/** Samples a large cluster evenly, so that the cost of a comparison does not grow with the cluster. */
function sampleOf(members: ReportProfile[]): ReportProfile[] {
  if (members.length <= MOST_COMPARED) return members
  const step = (members.length - 1) / (MOST_COMPARED - 1)
  return Array.from({ length: MOST_COMPARED }, (_, at) => members[Math.round(at * step)] ?? []).flat()
}

function emptyGroup(row: number | null): Cluster<ReportProfile> {
  return { members: [], row, links: new Map() }
}

/** Sorted by content, so that ties fall the same way whichever reviewer finished first. */
export function inFixedOrder(reports: readonly Report[]): Report[] {
  const keyOf = ({ path, quote, title, problem, line, round, reviewer, scenario, fix, id }: Report): string =>
    [path, quote, title, problem, line, round, reviewer, scenario, fix, id].join("\0")
  return reports
    .map((report) => ({ report, key: keyOf(report) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ report }) => report)
}
