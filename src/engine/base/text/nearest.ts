import { slips } from "./edit-distance.ts"

/** The name that `typed` is most likely a slip for. */
export function nearest(typed: string, names: readonly string[]): string | undefined {
  const word = typed.toLowerCase()
  const [best] = names.map((name) => ({ name, slips: slips(word, name) })).sort((a, b) => a.slips - b.slips)
  if (best && best.slips <= Math.max(1, Math.floor(word.length / 3))) return best.name
  return word.length < 3 ? undefined : names.find((name) => name.startsWith(word) || name.endsWith(`-${word}`))
}
