const OPENING = 24

/**
 * Every offset at which a needle that is not empty starts, overlaps included.
 * `indexOf` alone is quadratic on text that repeats, so it only skips ahead for Knuth–Morris–Pratt.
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
