import { type Folded, fold } from "./fold.ts"
import { occurrences } from "./occurrences.ts"
import { rememberRecent } from "./recent.ts"

export type Range = { start: number; end: number }

const foldText = rememberRecent(fold)
const foldProse = rememberRecent((text) => fold(blankMarkup(text)))

// Matches backticks, emphasis, escapes and block-quote marks, but not the signs in `a * b` or `snake_case`.
const MARKUP = /`|(?<=\S)\*|\*(?=\S)|~~|(?<![a-z\d])_|_(?![a-z\d])|\\(?=[*_|[\]<>#])|^ {0,8}>(?: ?>){0,8}/gim
const LINE_NUMBER = /^ {0,8}L?\d{1,7}(?:\t| ?[|:→│] ?)/gm
const DIFF_SIGN = /^[+-]/gm
const QUOTED = /^["'“‘«「『]([\s\S]+)["'”’»」』]$/
const ELISION = /[[(](?:\.{3}|…)[\])]|\.{3,}|…/
const SHORTEST_ELIDED_QUOTE = 12
const LONGEST_ELISION = 3000

/** Finds the exact occurrences of `needle` or, failing that, those that differ only in white space or typography. */
export function locate(text: string, needle: string): Range[] {
  if (needle === "") return []
  const exact = occurrences(text, needle)
  if (exact.length > 0) return exact.map((start) => ({ start, end: start + needle.length }))
  return foldedRanges(foldText(text), needle).flatMap((range) => withEdges(text, range, needle))
}

/** Finds a quote, also tolerating line numbers, diff signs, markup and ellipses. It is too loose to place an edit. */
export function locateQuote(text: string, quote: string): Range[] {
  const unnumbered = quote.replace(LINE_NUMBER, "")
  const spellings = [quote, unnumbered, unnumbered.replace(DIFF_SIGN, "")]
    .map((spelling) => spelling.trim())
    .flatMap((spelling) => [spelling, spelling.replace(QUOTED, "$1").trim()])
  for (const search of [locate, locateProse, locateElided]) {
    for (const spelling of new Set(spellings)) {
      const ranges = search(text, spelling)
      if (ranges.length > 0) return ranges
    }
  }
  return []
}

function blankMarkup(text: string): string {
  return text.replace(MARKUP, (markup) => "\0".repeat(markup.length))
}

function locateProse(text: string, quote: string): Range[] {
  return foldedRanges(foldProse(text), blankMarkup(quote))
}

function locateElided(text: string, quote: string): Range[] {
  const pieces = quote.split(ELISION).map((piece) => piece.trim())
  if (pieces.length < 2 || pieces.join("").length < SHORTEST_ELIDED_QUOTE) return []
  const [first = "", ...others] = pieces.filter((piece) => piece !== "")
  return others.reduce((ranges, piece) => continued(ranges, locateProse(text, piece)), locateProse(text, first))
}

/** Extends each range to the nearest of `nexts` after it. If several reach the same one, only the shortest is kept. */
function continued(ranges: Range[], nexts: Range[]): Range[] {
  const starts = new Map<number, number>()
  let index = 0
  for (const range of ranges) {
    while ((nexts[index]?.start ?? Infinity) < range.end) index++
    const next = nexts[index]
    if (next && next.start - range.end <= LONGEST_ELISION) starts.set(next.end, range.start)
  }
  return [...starts].map(([end, start]) => ({ start, end }))
}

function foldedRanges({ text, origins }: Folded, needle: string): Range[] {
  const wanted = fold(needle).text
  if (wanted === "") return []
  const splitsCharacter = (at: number): boolean => origins[at] === origins[at - 1] || /\p{M}/u.test(text.charAt(at))
  return occurrences(text, wanted)
    .filter((at) => !splitsCharacter(at) && !splitsCharacter(at + wanted.length))
    .map((at) => ({ start: origins[at] ?? 0, end: (origins[at + wanted.length - 1] ?? 0) + 1 }))
}

/** Widens a match over the white space that the needle has at its edges, so that a replacement does not double it. */
function withEdges(text: string, { start, end }: Range, needle: string): Range[] {
  const visible = needle.replaceAll("\ufeff", "")
  const leading = visible.slice(0, visible.length - visible.trimStart().length)
  const trailing = visible.slice(visible.trimEnd().length)
  const withinWord = (at: number): boolean => at > 0 && /^\w\w$/.test(text.slice(at - 1, at + 1))
  if ((leading && withinWord(start)) || (trailing && withinWord(end))) return []
  const outwards = [...leading].reverse().join("")
  return [{ start: start - spaceLike(text, start - 1, -1, outwards), end: end + spaceLike(text, end, 1, trailing) }]
}

/** Measures the white space from `from`, in direction `step`, that corresponds to `edge`, crossing no more lines. */
function spaceLike(text: string, from: number, step: 1 | -1, edge: string): number {
  let length = 0
  const next = (): string => text.charAt(from + step * length)
  const lines = edge.replaceAll("\r", "").split("\n")
  for (const [index, line] of lines.entries()) {
    const isLast = index === lines.length - 1
    if (isLast && line === "") break
    const lineStart = length
    while (/[^\S\n]/.test(next())) length++
    if (isLast) break
    if (next() !== "\n") return index === 0 ? length : lineStart
    length++
  }
  return length
}
