import type { Size } from "./text/layout.ts"

type Transformer = (line: string, index: number) => string

/** Terminals disagree on the width of these. Joiners and selectors stay, since they are part of a character. */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}--[\p{Grapheme_Extend}\u200d]]/gv
const RESET = "\x1b[0m"
/** All but the letters and signs that every terminal measures alike: emoji, marks, Indic scripts and so on. */
const DISPUTED = /[^\p{ASCII}¡-ʯΑ-ѿ‐-‧←-⋿─-◼✓✗⠀-⣿\u3000-〗ぁ-ゖ゠-ヿ一-鿯가-힣！-ﾝ]/u
const BORDER = /(?=[│┃╭╮╰╯])/
const [WRAP_OFF, WRAP_ON] = ["\x1b[?7l", "\x1b[?7h"]

/**
 * Stands in for Ink's `Output`, which takes each frame apart into styled cells and puts it together again. Our boxes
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
    return { output: this.rows.map(({ text }) => pinned(text.trimEnd())).join("\n"), height: this.height }
  }
}

/** A row that the terminal finds too wide would wrap, and shift every later frame. Its borders are placed by column. */
function pinned(row: string): string {
  if (!DISPUTED.test(row)) return row
  let column = 1
  const parts = row.split(BORDER).map((part) => {
    const placed = `\x1b[${column}G${part}`
    column += Bun.stringWidth(part)
    return placed
  })
  return WRAP_OFF + parts.join("") + WRAP_ON
}
