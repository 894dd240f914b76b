import { fold } from "../engine/base/text/fold.ts"
import { occurrences } from "../engine/base/text/occurrences.ts"
import type { KeywordGroups } from "./answers.ts"

// Matches Markdown emphasis and code marks. An underscore inside a word is part of a name and is kept.
const MARKS = /[`*]|(?<![\p{L}\p{N}_])_+|_+(?![\p{L}\p{N}_])/gu
// Matches a character that continues a word. Scripts without spaces are excluded, so a keyword can start anywhere.
const IN_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u

function normalize(text: string): string {
  return fold(text.replace(MARKS, "").toLowerCase()).text
}

function hasKeyword(text: string, keyword: string): boolean {
  const wanted = normalize(keyword) + (/\s$/.test(keyword) ? " " : "")
  const startsWord = IN_WORD.test(wanted.charAt(0))
  return occurrences(text, wanted).some((at) => !startsWord || !IN_WORD.test(text.charAt(at - 1)))
}

/** Returns the first matching keyword of each group, or undefined unless every group has a match. */
export function matchKeywords(words: string, groups: KeywordGroups): string[] | undefined {
  const text = `${normalize(words)} `
  const found = groups.map((group) => group.find((keyword) => hasKeyword(text, keyword)))
  return found.every((keyword) => keyword !== undefined) ? found : undefined
}
