import { lineAt } from "../../../base/text/lines.ts"
import type { Document } from "../../../schema/target.ts"
import { sectionsOver } from "./captions.ts"
import { AS_IT_IS, ELSEWHERE } from "./cues.ts"
import { pathsIn } from "./inline.ts"
import { stanceOf, stanceOfNote } from "./intent.ts"
import { isMaking, type Mention, type Stance } from "./mention.ts"
import { type Setting, stanceByPlace } from "./place.ts"
import { isTest, type LineRange, rangeOf } from "./spelling.ts"

const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|\d))[.!?;](?:\s|$)|[。；！？]|\n(?=[\w ]{1,24}:)/i
const TAGS =
  /^\s*(?:\[(?:.|[A-Z]{1,2}\d+)\]\s*|T\d+[a-z]?\b\s*|\d+(?:\.\d+)*\.?\s+|(?:task|step|unit) [\d.]+\s*)+|[*[\]]/gi
const LISTING = /^\s*(?:[(（][^()]{0,120}[)）])?(?:[\s,/+&、，と和及与§]|and|or|plus)*$/
const CONTENTS =
  /^[^¶]{0,24}(?:\b(?:with|containing|including)\b|[:(])[^¶]{0,12}$|^[^¶]{0,80}(?:,|\band)(?: (?!(?:in|of|from|to)\b)[\w§]+){0,3}\s*$/
const LINES_AFTER =
  /^[\s,(（]*(?:(?:at|on) )?(around |near |about |~)?(?:lines? |L)(~)?(\d{1,7})(?: ?(?:[-–]|to) ?L?(\d{1,7}))?\b/i
const LINES_CJK =
  /^[\s(（の的]*(約|约)?(~)?(?=行 ?\d|第? ?[\d–〜~-]+ ?行目|第 ?[\d–〜~-]+ ?行)[行第]? ?(\d{1,7})(?:[-–〜~](\d{1,7}))?/
const LINES_BEFORE = /\b(around |near |~)?lines? (~)?(\d{1,7})(?: ?(?:[-–]|to) ?(\d{1,7}))? (?:of|in) $/i
const TAKES_AWAY = /\b(?:delet|remov|mov|renam|drop|replac)|削除|删除/i
const ADDS_TESTS = /\badd\b.{0,40}\btests?\b/i
const EXAMPLES = /\b(?:such as|e\.g|for example)\b/i
const REACH = 240

/** The paths that a heading, paragraph, item or row names, each with what its surroundings say of it. */
export function proseMentions(document: Document, setting: Setting): Mention[] {
  const { block } = setting
  const { found, tail } = pathsIn(block.text)
  if (found.length === 0) return []
  const gaps = [...found.map(({ gap }) => gap), tail].map((gap) => gap.replace(TAGS, "").replace(/[^\S\n]+/g, " "))
  const afters = aftersOf(gaps)
  const sections = sectionsOver(block).map(({ text }) => text.slice(0, 60))
  const isElsewhere = sections.some((title) => ELSEWHERE.test(title))
  const isAsItIs = AS_IT_IS.test(sections[0] ?? "")
  const isDone = /^\[[xX]\]/.test(block.text) && TAKES_AWAY.test(block.text)
  let before = ""
  let isInferred = false
  let previous: Stance | undefined
  return found.map(({ gap: _, offset, ...path }, index) => {
    const gap = gaps[index] ?? ""
    const sentences = gap.slice(-REACH).split(SENTENCE_END)
    const isSameSentence = index > 0 && sentences.length === 1
    before = `${isSameSentence ? `${before}¶` : ""}${sentences.at(-1)}`.slice(-REACH).replaceAll("\n", " ")
    const after = afters[index] ?? ""
    const isListed = isSameSentence && gap.length < REACH && LISTING.test(gap)
    let stance = path.stance ?? (isListed ? (stanceOfNote(after) ?? previous) : stanceOf({ before, after }))
    if (!stance && isSameSentence && isMaking(previous) && CONTENTS.test(gap.replaceAll("\n", " "))) stance = "writes"
    if (!isListed) isInferred = !stance
    stance ??= stanceByPlace(setting, {
      path: path.path,
      offset,
      gap,
      rest: gaps[index + 1] ?? "",
      isFirst: index === 0,
    })
    if (stance === "reads" && isTest(path.path) && ADDS_TESTS.test(before)) stance = "names"
    previous = stance ??= isAsItIs ? "reads" : "names"
    if (isDone && !isMaking(stance)) stance = "absent"
    if (isElsewhere && (stance === "names" || stance === "reads")) stance = "aside"
    const lines =
      path.lines ??
      rangeIn(LINES_AFTER, gaps[index + 1] ?? "") ??
      rangeIn(LINES_CJK, gaps[index + 1] ?? "") ??
      rangeIn(LINES_BEFORE, before)
    // Only a file that is there has lines to cite.
    if (lines && (stance === "writes" || stance === "names" || stance === "aside")) stance = "reads"
    const unmarkedIn = stance === "aside" && !isElsewhere && EXAMPLES.test(before) ? block : undefined
    return {
      ...path,
      lines,
      stance,
      isInferred,
      unmarkedIn,
      document,
      line: block.line + lineAt(block.text, offset) - 1,
    }
  })
}

/** The text after each path. In Japanese the verb follows the last of a list, so those before it share its text. */
function aftersOf(gaps: string[]): string[] {
  const afters = gaps.slice(1).map((gap) => gap.slice(0, REACH).split(SENTENCE_END, 1)[0]?.replaceAll("\n", " ") ?? "")
  for (let index = afters.length - 2; index >= 0; index--) {
    if (/^\s*[、と和]?\s*$/.test(gaps[index + 1] ?? "")) afters[index] = afters[index + 1] ?? ""
  }
  return afters
}

function rangeIn(pattern: RegExp, text: string): LineRange | undefined {
  const [, about, tilde, first, last] = pattern.exec(text.slice(0, REACH)) ?? []
  return first ? rangeOf(first, last, Boolean(about ?? tilde)) : undefined
}
