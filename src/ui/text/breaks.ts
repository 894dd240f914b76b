const STYLE = String.raw`\x1b\[[\d;]*m`
/** The scripts that are written without spaces, and may break between any two characters. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}`
const OPENING = "（「『【〈《〔［｛"
const CLOSING = "、。，．・：；！？）」』】〉》〕］｝ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"

const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u")
/** Matches what a break must not split: a word or one unspaced character, with its punctuation and trailing spaces. */
const UNIT = new RegExp(
  `(?:${STYLE}|[${OPENING}])*` +
    `(?:[${UNSPACED}]|[^ ${UNSPACED}${OPENING}${CLOSING}]+)?` +
    String.raw`(?:(?:${STYLE})*[${CLOSING}\p{Grapheme_Extend},.:;!?)])* *`,
  "gu",
)

/**
 * Breaks a line into rows. Bun's wrapper breaks only at spaces, which leaves Japanese and Chinese text ragged and lets
 * a row start with a comma.
 */
export function breakLine(line: string, width: number): string[] {
  if (!HAS_UNSPACED.test(line)) return breakAtSpaces(line, width)
  const rows: string[] = []
  let row = ""
  for (const [unit] of line.trimStart().matchAll(UNIT)) {
    const used = Bun.stringWidth(row)
    const needed = Bun.stringWidth(unit.trimEnd())
    if (used > 0 && needed > 0 && used + needed > width) {
      rows.push(row.trimEnd())
      row = ""
    }
    if (needed > width) {
      rows.push(...breakAtSpaces(row + unit, width))
      row = `${rows.pop()}${unit.endsWith(" ") ? " " : ""}`
    } else row += unit
  }
  return [...rows, row.trimEnd()].flatMap((full) => (Bun.stringWidth(full) > width ? breakAtSpaces(full, width) : full))
}

function breakAtSpaces(line: string, width: number): string[] {
  return Bun.wrapAnsi(line, width, { hard: true }).split("\n")
}
