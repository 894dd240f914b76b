import { printable } from "../../engine/base/text/printable.ts"
import { firstCharacter, type InputLine } from "../state/line-editor.ts"
import { clamp, clip } from "./layout.ts"
import { dim, inverse } from "./style.ts"

export interface InputField {
  label: string
  line: InputLine
  placeholder: string
  width: number
  /** The most rows that the field grows to. A longer text scrolls. */
  maxRows?: number
}

const CURSOR = "\x1b[7m"

/** Draws a text field. It grows with its text, and then scrolls to keep the cursor in sight. */
export function inputRows({ label, line, placeholder, width, maxRows = 6 }: InputField): string[] {
  const lead = ` ${label && `${clip(label, width >> 1)} `}`
  const indent = Bun.stringWidth(lead)
  const room = Math.max(2, width - indent - 1)
  if (!line.before && !line.after) return [lead + inverse(" ") + dim(clip(placeholder, room - 1))]

  const under = firstCharacter(line.after).replace(/[\n\t]/, "")
  // Only the text near the cursor is wrapped, so that a long paste does not slow down each key.
  const reach = 2 * room * maxRows
  const start = line.before.lastIndexOf("\n", line.before.length - reach) + 1
  const before = printable(line.before.slice(line.before.length > reach ? start : 0))
  const after = printable(line.after.slice(under.length, reach))
  // At the end of a line the cursor is a no-break space, so that it wraps together with the last word.
  const cursor = inverse(under.trim() || "\u00a0")
  const rows = Bun.wrapAnsi(before + cursor + after, room, { hard: true, trim: false }).split("\n")
  const cursorRow = rows.findLastIndex((row) => row.includes(CURSOR))
  const top = clamp(cursorRow - (maxRows >> 1), 0, Math.max(0, rows.length - maxRows))
  return rows.slice(top, top + maxRows).map((row, at) => {
    const hidesMore = at === maxRows - 1 && top + maxRows < rows.length
    const margin = at === 0 ? lead : " ".repeat(indent)
    return margin + row.replace(inverse("\u00a0"), inverse(" ")) + (hidesMore ? dim("↓") : "")
  })
}
