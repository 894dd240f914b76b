import { printable } from "../../engine/base/text/printable.ts"
import { breakLine } from "./breaks.ts"
import { closeStylesPerRow, dim, plain, type Style } from "./style.ts"

export interface Size {
  width: number
  height: number
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value))
}

export function clip(text: string, width: number): string {
  if (width <= 0) return ""
  if (Bun.stringWidth(text) <= width) return text
  const cut = Bun.sliceAnsi(text, 0, width - 1)
  // A wide character that straddles the edge is kept by the slice.
  return `${Bun.stringWidth(cut) < width ? cut : Bun.sliceAnsi(text, 0, width - 2)}…`
}

/** Cuts or pads text to exactly `width` columns. */
export function fit(text: string, width: number): string {
  const cut = clip(text, width)
  return cut + " ".repeat(Math.max(0, width - Bun.stringWidth(cut)))
}

/** Shortens text from the front, which keeps the file name at the end of a path. */
export function clipStart(text: string, width: number): string {
  const excess = Bun.stringWidth(text) - width
  return excess > 0 ? `…${Bun.sliceAnsi(text, excess + 1)}` : text
}

/** Puts `left` and `right` at the two ends of a row. If they do not fit, `left` is cut. */
export function spread(left: string, right: string, width: number): string {
  return `${fit(left, width - Bun.stringWidth(right) - 1)} ${right}`
}

/** Wraps trusted text, which may be styled. Each line keeps its indentation. */
export function wrap(text: string, width: number): string[] {
  return text.split("\n").flatMap((line) => {
    if (Bun.stringWidth(line) <= width) return [line]
    const indent = " ".repeat(clamp(Bun.stripANSI(line).search(/[^ ]/), 0, width >> 1))
    const rows = breakLine(line, Math.max(2, width - indent.length))
    return (line.includes("\x1b") ? closeStylesPerRow(rows) : rows).map((row) => indent + row)
  })
}

/** Wraps untrusted text, such as a model's or a file's, after removing its control characters. */
export function paragraph(text: string, width: number, style: Style = plain): string[] {
  const safe = printable(text).trim()
  return safe === "" ? [] : wrap(safe, width).map(style)
}

/** Wraps untrusted text after the label `lead`, with later rows indented by the label's width. */
export function hangingIndent(lead: string, text: string, width: number, style?: Style): string[] {
  const indent = Bun.stringWidth(lead)
  return paragraph(text, width - indent, style).map((row, at) => (at === 0 ? lead : " ".repeat(indent)) + row)
}

/** Joins groups of lines with an empty line between them, and skips empty groups. */
export function sections(...groups: string[][]): string[] {
  return groups.filter((group) => group.length > 0).flatMap((group, at) => (at === 0 ? group : ["", ...group]))
}

export function joinWithDots(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(dim(" · "))
}

/** Keeps the parts that fit in `width`, in their given order. Parts with a lower `rank` get room first. */
export function mostThatFit<Part extends { text: string; rank: number }>(
  parts: Part[],
  width: number,
  gap: number,
): Part[] {
  let room = width + gap
  const kept = parts
    .toSorted((a, b) => a.rank - b.rank)
    .filter(({ text }) => {
      const needed = Bun.stringWidth(text) + gap
      if (text === "" || needed > room) return false
      room -= needed
      return true
    })
  return parts.filter((part) => kept.includes(part))
}
