const OPENING = 24

/**
 * Finds every offset of a non-empty needle, overlaps included, with the Knuth–Morris–Pratt algorithm. `indexOf` alone
 * takes quadratic time on repetitive text, so it is used only to skip to the next candidate.
 */
export function occurrences(text: string, needle: string): number[] {
  const fallbacks = new Int32Array(needle.length + 1)
  const advance = (matched: number, code: number): number => {
    let length = matched
    while (length > 0 && needle.charCodeAt(length) !== code) length = fallbacks[length] ?? 0
    return needle.charCodeAt(length) === code ? length + 1 : 0
  }
  for (let at = 1; at < needle.length; at++) fallbacks[at + 1] = advance(fallbacks[at] ?? 0, needle.charCodeAt(at))

  const opening = needle.slice(0, OPENING)
  const starts: number[] = []
  let matched = 0
  for (let at = 0; at < text.length; at++) {
    if (matched === 0) at = text.indexOf(opening, at)
    if (at === -1) break
    matched = advance(matched, text.charCodeAt(at))
    if (matched === needle.length) starts.push(at + 1 - matched)
  }
  return starts
}
