import { fold } from "../engine/base/text/fold.ts"
import { occurrences } from "../engine/base/text/occurrences.ts"
import type { Signs } from "./answers.ts"

// An underscore inside a word is part of a name.
const MARKS = /[`*]|(?<![\p{L}\p{N}_])_+|_+(?![\p{L}\p{N}_])/gu
// Scripts that put no spaces between words have no start of a word to look for.
const IN_WORD = /(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]/u

function evened(text: string): string {
  return fold(text.replace(MARKS, "").toLowerCase()).text
}

function holds(text: string, sign: string): boolean {
  const wanted = evened(sign) + (/\s$/.test(sign) ? " " : "")
  const startsWord = IN_WORD.test(wanted.charAt(0))
  return occurrences(text, wanted).some((at) => !startsWord || !IN_WORD.test(text.charAt(at - 1)))
}

/** The first sign of each group that the words hold, or undefined unless they hold one of every group. */
export function signsIn(words: string, groups: Signs): string[] | undefined {
  const text = `${evened(words)} `
  const found = groups.map((group) => group.find((sign) => holds(text, sign)))
  return found.every((sign) => sign !== undefined) ? found : undefined
}
