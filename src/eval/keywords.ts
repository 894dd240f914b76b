import { fold } from "../engine/base/text/fold.ts"
import { occurrences } from "../engine/base/text/occurrences.ts"
import type { KeywordGroups } from "./answers.ts"

// An underscore inside a word is part of a name.
const MARKS = /[`*]|(?<![\p{L}\p{N}_])_+|_+(?![\p{L}\p{N}_])/gu
// Scripts that put no spaces between words have no start of a word to look for.
const IN_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u

function normalize(text: string): string {
  return fold(text.replace(MARKS, "").toLowerCase()).text
}

function hasKeyword(text: string, keyword: string): boolean {
  const wanted = normalize(keyword) + (/\s$/.test(keyword) ? " " : "")
  const startsWord = IN_WORD.test(wanted.charAt(0))
  return occurrences(text, wanted).some((at) => !startsWord || !IN_WORD.test(text.charAt(at - 1)))
}

/** The first keyword of each group that the words hold, or undefined unless they hold one of every group. */
export function matchKeywords(words: string, groups: KeywordGroups): string[] | undefined {
  const text = `${normalize(words)} `
  const found = groups.map((group) => group.find((keyword) => hasKeyword(text, keyword)))
  return found.every((keyword) => keyword !== undefined) ? found : undefined
}
