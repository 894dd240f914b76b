import { printable } from "../../engine/base/text/printable.ts"
import { wrap } from "../text/layout.ts"

// biome-ignore lint/suspicious/noControlCharactersInRegex: it finds the renderer's own styles
const STYLES = /((?:\x1b\[[\d;]*m)+)/
/** Replaces the renderer's fixed colours with the terminal's palette, which suits both light and dark themes. */
const RESTYLED: Record<string, string> = { 0: "22m\x1b[23m\x1b[24m\x1b[39", "38;5;215": "36" }
const KEPT = /^([1-4]|2[2-4]|3[0-79])$/
const COLOUR = /^3\d$/

export function markdownRows(text: string, width: number): string[] {
  const rendered = Bun.markdown.ansi(printable(text), { columns: width, hyperlinks: false, light: false })
  // An HTML entity can stand for a control character, so the text is cleaned again after rendering.
  const safe = rendered.split(STYLES).map((part, at) => (at % 2 === 1 ? restyled(part) : printable(part)))
  return wrap(safe.join("").trimEnd(), width)
}

function restyled(styles: string): string {
  return (styles.match(/[\d;]+/g) ?? [])
    .flatMap((code) => RESTYLED[code] ?? (KEPT.test(code) ? code : []))
    .flatMap((code) => (process.env.NO_COLOR && COLOUR.test(code) ? [] : `\x1b[${code}m`))
    .join("")
}
