/** Text normalised for loose matching. `origins[i]` is the offset in the original text of `text[i]`. */
export type Folded = { text: string; origins: Int32Array }

const LOOKALIKES: [RegExp, string][] = [
  [/[\u00ad\u200b-\u200f\u2060\ufeff]|\p{Variation_Selector}/u, ""],
  [/\s/, " "],
  [/[‘’‚‛′]/, "'"],
  [/[“”„‟″«»]/, '"'],
  [/[\u2010-\u2015\u2212]/, "-"],
  [/…/, "..."],
  [/\\/, "/"],
]
const SPACE = 32
const foldedUnits = new Array<string | undefined>(0x10000)

function foldUnit(code: number): string {
  const character = String.fromCharCode(code)
  return LOOKALIKES.find(([pattern]) => pattern.test(character))?.[1] ?? character.normalize("NFD")
}

/** Whether a character is Chinese or Japanese. Lines wrap between any two of these, so a break there is not a space. */
function isUnspaced(code: number): boolean {
  return (code >= 0x3001 && code <= 0x9fff) || (code >= 0xff01 && code <= 0xff9f)
}

/** Normalises white space, quotes, dashes and accents for loose matching. NULs are dropped, so they can mask text. */
export function fold(text: string): Folded {
  const room = text.normalize("NFD").replaceAll("…", "...").length
  const units = new Uint16Array(room)
  const origins = new Int32Array(room)
  let size = 0
  let gap = -1
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    foldedUnits[code] ??= foldUnit(code)
    const folded = foldedUnits[code]
    if (folded === " " && gap === -1) gap = at
    if (folded === " " || folded === "" || code === 0) continue
    if (gap !== -1 && size > 0 && !(isUnspaced(code) && isUnspaced(units[size - 1] ?? 0))) {
      units[size] = SPACE
      origins[size++] = gap
    }
    gap = -1
    for (let index = 0; index < folded.length; index++) {
      units[size] = folded.charCodeAt(index)
      origins[size++] = at
    }
  }
  return { text: Buffer.from(units.buffer, 0, size * 2).toString("utf16le"), origins: origins.subarray(0, size) }
}
