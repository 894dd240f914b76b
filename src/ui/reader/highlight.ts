import { printable } from "../../engine/base/text/printable.ts"
import type { Style } from "../text/style.ts"

// biome-ignore lint/suspicious/noControlCharactersInRegex: it splits styled text at its escape codes
const ESCAPES = /(\x1b\[[\d;]*m)/

/** Removes the signs that rendering hides, so that source text can be compared with rendered text. */
export function withoutMarkup(text: string): string {
  return text.replace(/[*`]|^\s*(?:#+|[-+>]|\d+\.)\s(?:\[[ x]\]\s)?/g, "").trim()
}

/** Applies `style` wherever styled text shows `needle`, in either case, and keeps the styles that it has. */
export function highlight(styled: string, needle: string, style: Style): string {
  const shown = Bun.stripANSI(styled)
  const spellings = [needle, withoutMarkup(needle)].map(printable).filter((spelling) => spelling.trim() !== "")
  if (spellings.length === 0) return styled
  // A pattern finds the right offsets, whereas lower-casing changes the length of some characters.
  const pattern = new RegExp(spellings.map((spelling) => RegExp.escape(spelling.slice(0, 2000))).join("|"), "gi")
  const ranges = [...shown.matchAll(pattern)].map(({ index, 0: match }) => ({ from: index, to: index + match.length }))
  if (ranges.length === 0) return styled

  let offset = 0
  return styled
    .split(ESCAPES)
    .map((part, at) => {
      if (at % 2 === 1) return part
      const start = offset
      offset += part.length
      let [painted, done] = ["", 0]
      for (const { from, to } of ranges) {
        if (to <= start || from >= offset) continue
        const begin = Math.max(0, from - start)
        painted += part.slice(done, begin) + style(part.slice(begin, to - start))
        done = to - start
      }
      return painted + part.slice(done)
    })
    .join("")
}
