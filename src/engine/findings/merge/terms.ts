import { termOf } from "./vocabulary.ts"

const HAN = "\\p{sc=Han}"
const UNSPACED = `${HAN}\\p{sc=Hangul}\\p{sc=Thai}`
const KATAKANA = "\\p{sc=Katakana}ー"
const LETTER = `[[\\p{L}\\p{M}\\p{N}]--[${UNSPACED}${KATAKANA}\\p{sc=Hiragana}]]`

/** Hiragana is left out: it carries the grammar. */
const TOKEN = new RegExp(`([${UNSPACED}]+)|([${KATAKANA}]+)|(${LETTER}+(?:[_.\\/\\-]${LETTER}+)*)`, "gv")
const CHINESE_GRAMMAR = /[的了是在和与或也就都而且但把被这那之其个没未不]/u
const WORD_BREAK = /[_./-]|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u
const NAME = /\d|\w[_.]\w\w|\p{Ll}\p{Lu}/u

/** The words of a text, stemmed; identifiers whole and in parts; character pairs where a script has no spaces. */
export function terms(text: string): string[] {
  return [...text.normalize("NFKC").matchAll(TOKEN)].flatMap(([token, unspaced, katakana]) => {
    if (unspaced) return unspaced.split(CHINESE_GRAMMAR).flatMap(characterPairs)
    if (katakana) return [katakana.replace(/ー$/, "")]
    const parts = token.split(WORD_BREAK).flatMap((part) => termOf(part.toLowerCase()) ?? [])
    return parts.length > 1 && NAME.test(token) ? [token.toLowerCase(), ...parts] : parts
  })
}

/** The identifiers, file names and numbers in a text, and single words set as code. */
export function names(text: string): string[] {
  const plain = text.normalize("NFKC")
  return [...plain.matchAll(TOKEN)]
    .filter(({ 0: token, index }) => NAME.test(token) || plain[index - 1] + "" + plain[index + token.length] === "``")
    .map(([token]) => token.toLowerCase())
}

/** A text without its case, spacing and punctuation, for comparing. */
export function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "")
}

/** The share of two sets' members that both hold. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  const shared = a.intersection(b).size
  return shared && shared / (a.size + b.size - shared)
}

function characterPairs(run: string): string[] {
  const characters = [...run]
  return characters.length < 2 ? characters : characters.slice(1).map((second, at) => characters[at] + second)
}
