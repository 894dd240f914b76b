/** Counts the insertions, deletions, substitutions and swaps of neighbouring letters that turn `a` into `b`. */
function editDistance(a: string, b: string): number {
  const costs: number[][] = []
  const cost = (i: number, j: number): number => costs[i]?.[j] ?? Number.POSITIVE_INFINITY
  for (let i = 0; i <= a.length; i++) {
    const row = [i]
    costs.push(row)
    for (let j = 1; j <= b.length; j++) {
      const changed = cost(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1)
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cost(i - 2, j - 2) + 1 : changed
      row.push(Math.min(changed, swapped, cost(i - 1, j) + 1, cost(i, j - 1) + 1))
    }
  }
  return cost(a.length, b.length)
}

/** Finds the name that `typed` is a typo of, if one is clearly closest. Names with different digits never match. */
export function onlyTypoMatch(typed: string, names: Iterable<string>): string | undefined {
  const word = typed.toLowerCase()
  const most = Math.min(2, Math.floor(word.replace(/(?<=.)\..*/, "").length / 4))
  const digits = word.replace(/\D/g, "")
  const [best, next] = [...names]
    .filter((name) => Math.abs(name.length - word.length) <= most && name.replace(/\D/g, "") === digits)
    .map((name) => ({ name, distance: editDistance(word, name.toLowerCase()) }))
    .filter((near) => near.distance <= most)
    .sort((a, b) => a.distance - b.distance)
  return best?.distance === next?.distance ? undefined : best?.name
}

/** Suggests a name for a "did you mean" message: the closest by edit distance, or else one that `typed` abbreviates. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const word = typed.toLowerCase()
  const [best] = names
    .map((name) => ({ name, distance: editDistance(word, name) }))
    .sort((a, b) => a.distance - b.distance)
  if (best && best.distance <= Math.max(1, Math.floor(word.length / 3))) return best.name
  return word.length < 3 ? undefined : names.find((name) => name.startsWith(word) || name.endsWith(`-${word}`))
}
