import type { ReportProfile } from "./profile.ts"

/** How many reports that share a term are looked at on either side. The limit keeps the work linear. */
const REACH = 16
const MOST_CANDIDATES = 16

/** The reports that use a term, by position, with the term's weight in each. */
type Holders = { positions: number[]; weights: number[] }

/** For each profile, the positions of those most worth comparing with it. Neighbours in the list are tried first. */
export function candidates(all: readonly ReportProfile[]): number[][] {
  const index = new Map<string, Holders>()
  const postings = all.map(({ weights, report }, at) => {
    // Reports with the same title meet even when it has no term at all.
    const entries: [string, number][] = [...weights, [`title ${report.title}`, 1]]
    return entries.map(([term, weight]) => {
      const holders = index.get(term) ?? { positions: [], weights: [] }
      index.set(term, holders)
      holders.weights.push(weight)
      return { holders, weight, rank: holders.positions.push(at) - 1 }
    })
  })
  // In a large round each report meets hundreds of others, so one array holds the scores for all of them in turn.
  const scores = new Float64Array(all.length)
  return postings.map((own, self) => {
    const met: number[] = []
    for (const { holders, weight, rank } of own) {
      const end = Math.min(holders.positions.length, rank + REACH + 1)
      for (let near = Math.max(0, rank - REACH); near < end; near++) {
        const at = holders.positions[near] ?? self
        if (at === self) continue
        if (scores[at] === 0) met.push(at)
        scores[at] = (scores[at] ?? 0) + weight * (holders.weights[near] ?? 0)
      }
    }
    const best = highestScoring(met, scores)
    for (const at of met) scores[at] = 0
    return best
  })
}

/** Picks the best few positions, best first, without sorting them all. */
function highestScoring(positions: readonly number[], scores: Float64Array): number[] {
  const best: number[] = []
  const scoreOf = (at: number | undefined): number => (at === undefined ? 0 : (scores[at] ?? 0))
  for (const at of positions) {
    if (scoreOf(at) <= scoreOf(best[MOST_CANDIDATES - 1])) continue
    best.splice(best.findLastIndex((other) => scoreOf(other) >= scoreOf(at)) + 1, 0, at)
    if (best.length > MOST_CANDIDATES) best.pop()
  }
  return best
}
