/** How many letters were added, left out, changed or swapped. */
export function slips(a: string, b: string): number {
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

/** The one name that `typed` is a slip for. Names that differ in a number are siblings, not slips. */
export function onlySlipFor(typed: string, names: Iterable<string>): string | undefined {
  const word = typed.toLowerCase()
  const most = Math.min(2, Math.floor(word.replace(/(?<=.)\..*/, "").length / 4))
  const digits = word.replace(/\D/g, "")
  const [best, next] = [...names]
    .filter((name) => Math.abs(name.length - word.length) <= most && name.replace(/\D/g, "") === digits)
    .map((name) => ({ name, slips: slips(word, name.toLowerCase()) }))
    .filter((near) => near.slips <= most)
    .sort((a, b) => a.slips - b.slips)
  return best?.slips === next?.slips ? undefined : best?.name
}
