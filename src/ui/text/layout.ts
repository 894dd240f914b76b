import { printable } from "../../engine/base/text/printable.ts"
import { breakLine } from "./breaks.ts"
import { dim, plain, type Style, selfContained } from "./style.ts"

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

/** Cut or padded to exactly `width` columns. */
export function fit(text: string, width: number): string {
  const cut = clip(text, width)
  return cut + " ".repeat(Math.max(0, width - Bun.stringWidth(cut)))
}

/** Cuts the front, where a path says least. */
export function clipStart(text: string, width: number): string {
  const excess = Bun.stringWidth(text) - width
  return excess > 0 ? `…${Bun.sliceAnsi(text, excess + 1)}` : text
}

/** `left` gives way to `right`. */
export function spread(left: string, right: string, width: number): string {
  return `${fit(left, width - Bun.stringWidth(right) - 1)} ${right}`
}

/** Wraps text that is already safe, and may be styled. Each line keeps its indentation. */
export function wrap(text: string, width: number): string[] {
  return text.split("\n").flatMap((line) => {
    if (Bun.stringWidth(line) <= width) return [line]
    const indent = " ".repeat(clamp(Bun.stripANSI(line).search(/[^ ]/), 0, width >> 1))
    const rows = breakLine(line, Math.max(2, width - indent.length))
    return (line.includes("\x1b") ? selfContained(rows) : rows).map((row) => indent + row)
  })
}

/** Wraps text from a model or a file. */
export function paragraph(text: string, width: number, style: Style = plain): string[] {
  const safe = printable(text).trim()
  return safe === "" ? [] : wrap(safe, width).map(style)
}

/** A paragraph that hangs beside `lead`. */
export function hanging(lead: string, text: string, width: number, style?: Style): string[] {
  const indent = Bun.stringWidth(lead)
  return paragraph(text, width - indent, style).map((row, at) => (at === 0 ? lead : " ".repeat(indent)) + row)
}

/** The groups that have lines, with an empty line between them. */
export function sections(...groups: string[][]): string[] {
  return groups.filter((group) => group.length > 0).flatMap((group, at) => (at === 0 ? group : ["", ...group]))
}

export function dotted(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(dim(" · "))
}

/** The parts that fit, in their own order. Room goes to the lowest `rank` first. */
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
