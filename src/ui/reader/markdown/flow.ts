import { wrap } from "../../text/layout.ts"

export interface FlowLine {
  /** The rendered text. */
  text: string
  width: number
  /** Whether its last words may share a row with the next line. */
  runsOn: boolean
}

/**
 * Wraps the last of `lines`, which are the lines of a paragraph up to it. A paragraph that was wrapped for a wider
 * screen would show long and short rows in turn, so a short last row is moved to the start of the next line. A row of
 * half the width or more stays, which keeps each line's first words beside its number.
 */
export function flowedRows(lines: readonly FlowLine[]): string[] {
  let rows: string[] = []
  let carried: string | undefined
  for (const { text, width, runsOn } of lines) {
    rows = wrap(carried === undefined ? text : `${carried} ${text}`, width)
    const isShort = rows.length > 1 && Bun.stringWidth(rows.at(-1) ?? "") < width / 2
    carried = runsOn && isShort ? rows.pop() : undefined
  }
  return rows
}
