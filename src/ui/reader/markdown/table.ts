import { fit, wrap } from "../../text/layout.ts"
import { bold, dim, plain, type Style } from "../../text/style.ts"
import { renderInline } from "./inline.ts"

const SEPARATOR = " │ "
const NARROWEST = 6
/** Column widths are measured on this many rows at most. */
const MEASURED_ROWS = 200

function cellsOf(line: string): string[] {
  const inner = line
    .replace(/^[\s>]*\|?/, "")
    .trimEnd()
    .replace(/(?<!\\)\|$/, "")
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"))
}

/** Measures the widest cell of each column. `lines` are the table's lines, of which the second is the rule. */
export function naturalWidths(lines: readonly string[]): number[] {
  const widths: number[] = []
  for (const line of lines.slice(0, MEASURED_ROWS).toSpliced(1, 1)) {
    for (const [at, cell] of cellsOf(line).entries()) {
      widths[at] = Math.max(widths[at] ?? 1, Bun.stringWidth(renderInline(cell)))
    }
  }
  return widths
}

/** Narrows the widest columns until the table fits. Returns undefined if it has too many columns for that. */
function fittedWidths(natural: readonly number[], width: number): number[] | undefined {
  const room = width - SEPARATOR.length * (natural.length - 1)
  for (let cap = Math.max(NARROWEST, room); cap >= NARROWEST; cap--) {
    const widths = natural.map((own) => Math.min(own, cap))
    if (widths.reduce((sum, own) => sum + own, 0) <= room) return widths
  }
  return undefined
}

/** Draws line number `index` of a table, counted from 0, with each cell wrapped in its column. */
export function tableRows(line: string, index: number, natural: number[], width: number, mark: Style): string[] {
  const widths = fittedWidths(natural, width)
  if (index === 1) return [dim((widths ?? [width]).map((own) => "─".repeat(own)).join("─┼─"))]
  const cells = cellsOf(line).map((cell) => mark(renderInline(cell, index === 0 ? bold : plain)))
  if (!widths || cells.length > widths.length) return wrap(cells.join(dim(SEPARATOR)), width)
  const columns = widths.map((own, at) => wrap(cells[at] ?? "", own))
  return Array.from({ length: Math.max(...columns.map((rows) => rows.length)) }, (_, row) =>
    widths.map((own, at) => fit(columns[at]?.[row] ?? "", own)).join(dim(SEPARATOR)),
  )
}
