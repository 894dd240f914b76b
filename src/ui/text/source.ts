import { lineAt, lineStarts } from "../../engine/base/text/lines.ts"
import { locateQuote, type Range } from "../../engine/base/text/locate.ts"
import { printable } from "../../engine/base/text/printable.ts"
import { rememberRecent } from "../../engine/base/text/recent.ts"
import type { Report } from "../../engine/schema/findings.ts"
import type { Session } from "../../engine/schema/session.ts"
import { clamp, wrap } from "./layout.ts"
import { accent, bold, dim, plain, underline, warning } from "./style.ts"

export interface QuotePosition {
  line: number | null
  /** The quote's range in the file. Undefined if the quote is empty or is no longer there. */
  quote: Range | undefined
}

/** Finds a report's quote in the current text, since edits may have moved it. The match nearest its old line wins. */
export function findQuote(text: string, { quote, line }: Pick<Report, "quote" | "line">): QuotePosition {
  const distance = ({ start }: Range): number => Math.abs(lineAt(text, start) - (line ?? 1))
  const [nearest] = locateQuote(text, quote).toSorted((a, b) => distance(a) - distance(b))
  if (nearest) return { line: lineAt(text, nearest.start), quote: nearest }
  return { line: line === null ? null : clamp(line, 1, lineStarts(text).length), quote: undefined }
}

/** Caches wrapped lines, so that scrolling through a long file does not wrap them again at each key press. */
const wrappedLines = rememberRecent(() => new Map<string, string[]>(), 2)

/** Draws the numbered lines within `reach` of a position. `anchor` is the row on which the quote begins. */
export function sourceRows(
  text: string,
  place: QuotePosition,
  reach: number,
  width: number,
): { rows: string[]; anchor: number } {
  const starts = lineStarts(text)
  const total = starts.length - (text.endsWith("\n") ? 1 : 0)
  const centre = Math.min(place.line ?? 1, total)
  const digits = Math.max(2, String(total).length)
  const room = width - digits - 3
  const wrapped = wrappedLines(text)
  const rows: string[] = []
  let anchor = 0
  for (let line = Math.max(1, centre - reach); line <= Math.min(total, centre + reach); line++) {
    const start = starts[line - 1] ?? 0
    const content = text.slice(start, (starts[line] ?? text.length + 1) - 1)
    const from = clamp((place.quote?.start ?? 0) - start, 0, content.length)
    const to = clamp((place.quote?.end ?? 0) - start, 0, content.length)
    if (line === centre) anchor = rows.length + wrap(printable(content.slice(0, from)), room).length - 1
    const number = String(line).padStart(digits)
    const gutter = line === place.line ? accent(`▸ ${number} `) : dim(`  ${number} `)
    const key = `${line} ${room} ${from === to ? "" : `${from}-${to}`}`
    const lineRows = wrapped.get(key) ?? wrap(highlight(content, from, to), room)
    wrapped.set(key, lineRows)
    for (const [at, row] of lineRows.entries()) {
      rows.push((at === 0 ? gutter : " ".repeat(digits + 3)) + row)
    }
  }
  return { rows, anchor }
}

function highlight(content: string, from: number, to: number): string {
  if (from === to) return (/^#{1,6} /.test(content) ? bold : plain)(printable(content))
  const quoted = warning(underline(printable(content.slice(from, to))))
  return printable(content.slice(0, from)) + quoted + printable(content.slice(to))
}

const places = new WeakMap<Report, QuotePosition & { sha256: string; text: string | undefined }>()

/** Returns the text of a report's file and the report's position in it. The result is cached for each snapshot. */
export function locateReport(session: Session, report: Report): QuotePosition & { text: string | undefined } {
  const { sha256 } = session.run.current
  const known = places.get(report)
  if (known?.sha256 === sha256) return known
  const text = session.textOf(report.path)
  const place = {
    sha256,
    text,
    ...(text === undefined ? { line: report.line, quote: undefined } : findQuote(text, report)),
  }
  places.set(report, place)
  return place
}
