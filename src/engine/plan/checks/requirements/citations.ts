import type { Location } from "../finding.ts"
import { isFromOtherPlan, locationIn, type ProsePassage } from "../passages.ts"
import { ID, NAMED, NUMBERED, REQUIREMENT_WORD, type Requirement, requirementKey } from "./definitions.ts"

/** A cited requirement, or a range up to `lastKey`. `isTrace` means it follows a label like "Addresses:". */
export type RequirementCitation = Location & {
  family: string
  written: string
  key: string
  lastKey?: string
  isTrace: boolean
}

const TRACE = `${REQUIREMENT_WORD}|reqs?|address(?:es|ed)?|covers|satisfies|implements|fulfil+s|traces(?: to)?|validates|対応要件|对应需求|覆盖`
const TRACE_BEFORE = new RegExp(String.raw`(?:${TRACE}) ?:[^\n:]{0,160}$`, "i")
const NUMBER = String.raw`\d{1,4}(?:\.\d{1,3}){0,2}[a-z]?(?![A-Za-z\d])`
const START = new RegExp(String.raw`${ID}|(?<![A-Za-z])(?:[Rr]equirements?|Reqs?\.?|要件|需求) ?:? ?(${NUMBER})`, "g")
const NEXT = new RegExp(
  String.raw`(?: ?(?<range>[-–~〜]|\.\.\.?|through|to) ?|(?<joint>/|, ?(?:and )?|、| and ))(?<family>[A-Z-]{1,12}?-?)?(?<number>${NUMBER})`,
  "y",
)
const NAME_LIST = new RegExp(`(?:${TRACE}) ?: ?(.+)`, "gi")

export function citationsIn(passage: ProsePassage): RequirementCitation[] {
  const { text } = passage
  const citations: RequirementCitation[] = []
  let end = 0
  for (const { 0: whole, 1: letters, 2: digits, 3: bare, index } of text.matchAll(START)) {
    if (index < end) continue
    const family = letters ?? NUMBERED
    const isTrace =
      bare === undefined ? TRACE_BEFORE.test(text.slice(Math.max(0, index - 200), index)) : whole.includes(":")
    const cite = (written: string, number: string): RequirementCitation => ({
      ...locationIn(passage, index),
      family,
      written,
      key: requirementKey(family, number),
      isTrace,
    })
    const list = [cite(bare ?? whole, bare ?? digits ?? "")]
    for (end = index + whole.length; ; end = NEXT.lastIndex) {
      NEXT.lastIndex = end
      const { range, joint, family: again, number } = NEXT.exec(text)?.groups ?? {}
      // A number without letters continues the list in "FR-021/022", but not in "FR-3, 5 retries".
      const continues = again
        ? again.replace(/-$/, "") === family
        : range || joint === "/" || isTrace || family === NUMBERED
      const last = list.at(-1)
      if (number === undefined || !continues || !last) break
      if (range) last.lastKey = requirementKey(family, number)
      else
        list.push(cite(again ? again + number : (bare === undefined ? whole.replace(/\d.*/, "") : "") + number, number))
    }
    if (!isFromOtherPlan(text, index, end)) for (const citation of list) citations.push(citation)
  }
  return citations
}

/** Finds cited OpenSpec requirements, which have names, not ids. They count only after a label ("Requirement:"). */
export function namesCitedIn(passage: ProsePassage, named: readonly Requirement[]): RequirementCitation[] {
  if (named.length === 0 || passage.block.kind === "heading") return []
  return [...passage.text.matchAll(NAME_LIST)].flatMap(({ 1: list = "", index }) => {
    const lower = list.toLowerCase()
    return named
      .filter(({ key }) => lower.includes(key))
      .map(({ id, key }) => ({ ...locationIn(passage, index), family: NAMED, written: id, key, isTrace: true }))
  })
}
