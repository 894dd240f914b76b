import type { Report } from "../../schema/findings.ts"
import { claimScore } from "./affinity.ts"
import { candidates } from "./candidates.ts"
import { inFixedOrder } from "./cluster.ts"
import { comparePlaces } from "./place.ts"
import { type PassageOf, profiles } from "./profile.ts"

/** The `claimScore` at which a report is worth mentioning beside another. Half of it is enough at the same place. */
const SIMILAR = 0.33

/** For each of `reports` that resembles one of `known`, gives the closest one and how far it passes the mark. */
export function closestReports(
  reports: readonly Report[],
  known: readonly Report[],
  passageOf: PassageOf,
): Map<Report, { closest: Report; margin: number }> {
  const found = new Map<Report, { closest: Report; margin: number }>()
  if (reports.length === 0 || known.length === 0) return found
  const isKnown = new Set(known)
  const all = profiles(inFixedOrder([...known, ...reports]), passageOf)
  for (const [at, near] of candidates(all).entries()) {
    const own = all[at]
    if (!own || isKnown.has(own.report)) continue
    for (const other of near.flatMap((position) => all[position] ?? [])) {
      if (!isKnown.has(other.report)) continue
      const margin = claimScore(own, other) - (comparePlaces(own, other) === "same" ? SIMILAR / 2 : SIMILAR)
      if (margin > (found.get(own.report)?.margin ?? 0)) found.set(own.report, { closest: other.report, margin })
    }
  }
  return found
}
