import { termOf } from "./vocabulary.ts"

const HAN = "\\p{sc=Han}"
const KATAKANA = "\\p{sc=Katakana}ー"
const PAIRED = "\\p{sc=Hangul}\\p{sc=Thai}"
const LETTER = `[[\\p{L}\\p{M}\\p{N}]--[${HAN}${KATAKANA}${PAIRED}\\p{sc=Hiragana}]]`

/** Matches one token. Hiragana is left out, since Japanese uses it mostly for grammar. */
const TOKEN = new RegExp(`([${HAN}]+)|([${KATAKANA}]+)|([${PAIRED}]+)|${LETTER}+(?:[_.\\/\\-]${LETTER}+)*`, "gv")
const CHINESE_GRAMMAR = /^[的了是在和与或也就都而且但把被这那之其个没有未不会一中为对到时]+$/u
const WORD_BREAK = /[_./-]|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u
const NAME = /\d|\w[_.]\w\w|\p{Ll}\p{Lu}/u

let segmenter: Intl.Segmenter | undefined

/** `isName`: an identifier, a path, a number, or a single word set as code. */
export type Token = { readonly text: string; readonly isName: boolean; readonly terms: readonly string[] }

/** The tokens that have been read, by their spelling. Reports repeat their words, and stemming is most of a merge. */
const known = new Map<string, Token>()
const MOST_KNOWN = 20_000

export function tokens(text: string): Token[] {
  if (known.size > MOST_KNOWN) known.clear()
  const plain = text.normalize("NFKC")
  return Array.from(plain.matchAll(TOKEN), (match) => {
    const [word] = match
    const token = known.get(word) ?? { text: word.toLowerCase(), isName: NAME.test(word), terms: termsOf(match) }
    known.set(word, token)
    const isCode = plain[match.index - 1] === "`" && plain[match.index + word.length] === "`"
    return isCode ? { ...token, isName: true } : token
  })
}

/** The words of a text, stemmed, with identifiers both whole and in parts. */
export function terms(text: string): string[] {
  return tokens(text).flatMap((token) => token.terms)
}

function termsOf([token, han, katakana, paired]: RegExpExecArray): string[] {
  if (han) return hanTerms(han)
  if (katakana) return [katakana.replace(/ー$/, "")]
  if (paired) return characterPairs(paired)
  const parts = token.split(WORD_BREAK).flatMap((part) => termOf(part.toLowerCase()) ?? [])
  return parts.length > 1 && NAME.test(token) ? [token.toLowerCase(), ...parts] : parts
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

/** Splits Chinese characters into words and also single characters, since near synonyms tend to share one. */
function hanTerms(run: string): string[] {
  segmenter ??= new Intl.Segmenter("zh", { granularity: "word" })
  const words = [...segmenter.segment(run)].map(({ segment }) => segment).filter((word) => word.length > 1)
  return [...words, ...run].filter((term) => !CHINESE_GRAMMAR.test(term))
}
