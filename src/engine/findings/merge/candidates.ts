import type { ReportProfile } from "./profile.ts"

/** How many reports that share a term are looked at on either side. The limit keeps the work linear. */
const REACH = 16
const MOST_CANDIDATES = 16

/** For each profile, the positions of those most worth comparing with it. Neighbours in the list are tried first. */
export function candidates(all: readonly ReportProfile[]): number[][] {
  const index = new Map<string, { at: number; weight: number }[]>()
  const postings = all.map(({ weights, report }, at) => {
    // Reports with the same title meet even when it has no term at all.
    const entries: [string, number][] = [...weights, [`title ${report.title}`, 1]]
    return entries.map(([term, weight]) => {
      const holders = index.get(term) ?? []
      index.set(term, holders)
      return { holders, weight, position: holders.push({ at, weight }) - 1 }
    })
  })
  return postings.map((own, self) => {
    const scores = new Map<number, number>()
    for (const { holders, weight, position } of own) {
      for (const holder of holders.slice(Math.max(0, position - REACH), position + REACH + 1)) {
        scores.set(holder.at, (scores.get(holder.at) ?? 0) + weight * holder.weight)
      }
    }
    scores.delete(self)
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, MOST_CANDIDATES)
      .map(([at]) => at)
  })
}
