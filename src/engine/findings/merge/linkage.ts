/** `links` holds the summed affinity to each neighbour's members. Two groups that have a `row` never join. */
export type Cluster<T> = { members: T[]; row: number | null; links: Map<Cluster<T>, number> }

/** The summed affinity of all pairs across two groups. */
type Total<T> = (a: Cluster<T>, b: Cluster<T>) => number

export function link<T>(a: Cluster<T>, b: Cluster<T>, total: Total<T>): void {
  if (a === b || a.links.has(b) || (a.row !== null && b.row !== null)) return
  setLink(a, b, total(a, b))
}

/** Average linkage: joins linked groups, best first, while their mean affinity is above zero. Absorbed groups end empty. */
export function agglomerate<T>(groups: readonly Cluster<T>[], total: Total<T>): void {
  for (const group of groups) {
    for (let pair = mutualBest(group); pair; pair = mutualBest(group)) {
      // The current cluster absorbs the other, so that it is finished before the loop moves on.
      if (pair[1] === group) pair.reverse()
      absorb(pair[0], pair[1], total)
    }
  }
}

/** Follows best neighbours from `start` to two groups that have none better than each other. */
function mutualBest<T>(start: Cluster<T>): [Cluster<T>, Cluster<T>] | null {
  let pair: [Cluster<T>, Cluster<T>] | null = null
  let best = 0
  for (let from: Cluster<T> = start; ; from = pair[1]) {
    for (const [to, sum] of from.links) {
      const mean: number = sum / (from.members.length * to.members.length)
      if (mean > best && (from.row === null || to.row === null)) [best, pair] = [mean, [from, to]]
    }
    if (pair === null || pair[0] !== from) return pair
  }
}

function absorb<T>(kept: Cluster<T>, gone: Cluster<T>, total: Total<T>): void {
  for (const other of new Set([...kept.links.keys(), ...gone.links.keys()])) {
    if (other === kept || other === gone) continue
    setLink(kept, other, (kept.links.get(other) ?? total(kept, other)) + (gone.links.get(other) ?? total(gone, other)))
    other.links.delete(gone)
  }
  kept.links.delete(gone)
  gone.links.clear()
  kept.members.push(...gone.members.splice(0))
  kept.row ??= gone.row
}

function setLink<T>(a: Cluster<T>, b: Cluster<T>, sum: number): void {
  a.links.set(b, sum)
  b.links.set(a, sum)
}
