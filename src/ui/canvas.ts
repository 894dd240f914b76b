import type { Size } from "./text/layout.ts"

type Transformer = (line: string, index: number) => string

/**
 * Matches invisible characters, which are removed because terminals disagree on their width. Joiners and variation
 * selectors are kept, since they are part of a visible character.
 */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}--[\p{Grapheme_Extend}\u200d]]/gv
const RESET = "\x1b[0m"
/** Matches characters whose width may differ between terminals, such as emoji, combining marks and Indic scripts. */
const UNCERTAIN_WIDTH = /[^\p{ASCII}¡-ʯΑ-ѿ‐-‧←-⋿─-◼✓✗⠀-⣿\u3000-〗ぁ-ゖ゠-ヿ一-鿯가-힣！-ﾝ]/u
const BORDER = /(?=[│┃╭╮╰╯])/
const [WRAP_OFF, WRAP_ON] = ["\x1b[?7l", "\x1b[?7h"]

/**
 * A faster replacement for Ink's `Output`, which splits each frame into styled cells and joins them again. Our boxes
 * neither overlap nor clip, and Ink writes them from left to right, so whole lines can be joined as they are.
 */
export class Canvas {
  readonly height: number
  private readonly rows: { text: string; width: number }[]

  constructor({ height }: Size) {
    this.height = height
    this.rows = Array.from({ length: height }, () => ({ text: "", width: 0 }))
  }

  write(x: number, y: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    for (const [at, placeholder] of text.split("\n").entries()) {
      const row = this.rows[y + at]
      if (!row) continue
      const line = transformers.reduce((done, transform) => transform(done, at), placeholder).replace(INVISIBLE, "")
      row.text += " ".repeat(Math.max(0, x - row.width)) + (line.includes("\x1b") ? line.trimEnd() + RESET : line)
      row.width = Bun.stringWidth(row.text)
    }
  }

  get(): { output: string; height: number } {
    return { output: this.rows.map(({ text }) => pinBorders(text.trimEnd())).join("\n"), height: this.height }
  }
}

/**
 * Puts a row's borders at fixed columns and turns wrapping off, if the row holds a character of uncertain width.
 * Otherwise the terminal might wrap the row, which would shift every later frame.
 */
function pinBorders(row: string): string {
  if (!UNCERTAIN_WIDTH.test(row)) return row
  let column = 1
  const parts = row.split(BORDER).map((part) => {
    const placed = `\x1b[${column}G${part}`
    column += Bun.stringWidth(part)
    return placed
  })
  return WRAP_OFF + parts.join("") + WRAP_ON
}
