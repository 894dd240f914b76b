/** The name that `typed` is most likely a slip for. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const word = typed.toLowerCase()
  const [best] = names.map((name) => ({ name, slips: slips(word, name) })).sort((a, b) => a.slips - b.slips)
  if (best && best.slips <= Math.max(1, Math.floor(word.length / 3))) return best.name
  return word.length < 3 ? undefined : names.find((name) => name.startsWith(word) || name.endsWith(`-${word}`))
}

/** How many letters were added, left out, changed or swapped. */
function slips(a: string, b: string): number {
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
