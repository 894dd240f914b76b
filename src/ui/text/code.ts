import { lineStarts } from "../../engine/base/text/lines.ts"
import { printable } from "../../engine/base/text/printable.ts"
import { rememberRecent } from "../../engine/base/text/recent.ts"
import { changedLines } from "../../engine/diff/lines.ts"
import type { ChangedFile } from "../../engine/schema/diff.ts"
import { clamp, wrap } from "./layout.ts"
import type { QuotePosition } from "./source.ts"
import { accent, bad, bold, dim, good, underline } from "./style.ts"
import { type SyntaxToken, tokensOf } from "./syntax.ts"

export interface CodeFile {
  path: string
  text: string
  /** Undefined for a file that the diff does not touch. */
  change: ChangedFile | undefined
}

const REMEMBERED_FILES = 8
/** Longer lines are cut, since one minified line would fill the pane many times over. */
const LONGEST_LINE = 2000

const colouredByPath = rememberRecent((path) => rememberRecent((text) => tokensOf(path, text), 1), REMEMBERED_FILES)

/**
 * Draws the lines within `reach` of a position as a diff, with added lines marked and removed lines put back. `anchor`
 * is the row of that position.
 */
export function codeRows(
  { path, text, change }: CodeFile,
  place: QuotePosition,
  reach: number,
  width: number,
): { rows: string[]; anchor: number } {
  const starts = lineStarts(text)
  const total = text === "" ? 0 : starts.length - (text.endsWith("\n") ? 1 : 0)
  const changes = Map.groupBy(change ? changedLines(change) : [], ({ number }) => number)
  const centre = place.line ?? changes.keys().next().value ?? 1
  const digits = Math.max(2, String(total).length)
  const tokens = colouredByPath(path)(text)
  const rows: string[] = []
  const add = (gutter: string, sign: string, content: string): void => {
    for (const [at, row] of wrap(content, width - digits - 4).entries()) {
      rows.push(`${at === 0 ? gutter : " ".repeat(digits + 2)}${sign} ${row}`)
    }
  }
  let anchor = 0
  for (let line = Math.max(1, centre - reach); line <= Math.min(total + 1, centre + reach); line++) {
    const here = changes.get(line) ?? []
    if (line === centre) anchor = rows.length
    for (const { text: old } of here.filter(({ sign }) => sign === "-")) {
      add(" ".repeat(digits + 2), bad("-"), bad(printable(clipped(old))))
    }
    if (line > total) break
    if (line === centre && place.quote) anchor = rows.length
    const start = starts[line - 1] ?? 0
    const number = String(line).padStart(digits)
    const isAdded = here.some(({ sign }) => sign === "+")
    const gutter = line === place.line ? accent(`▸ ${number}`) : (isAdded ? good : dim)(`  ${number}`)
    const quoted = { from: (place.quote?.start ?? 0) - start, to: (place.quote?.end ?? 0) - start }
    add(gutter, isAdded ? good("+") : " ", painted(tokens[line - 1] ?? [], quoted))
  }
  return { rows, anchor }
}

function clipped(text: string): string {
  return text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text
}

function painted(tokens: readonly SyntaxToken[], quoted: { from: number; to: number }): string {
  let offset = 0
  let line = ""
  for (const { text, style } of tokens) {
    if (offset > Math.max(LONGEST_LINE, quoted.to)) return `${line}…`
    const from = clamp(quoted.from - offset, 0, text.length)
    const to = clamp(quoted.to - offset, 0, text.length)
    const [before = "", within = "", after = ""] = [text.slice(0, from), text.slice(from, to), text.slice(to)].map(
      (piece) => style(printable(clipped(piece))),
    )
    line += before + underline(bold(within)) + after
    offset += text.length
  }
  return line
}
