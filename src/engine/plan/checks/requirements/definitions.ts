import type { Location } from "../finding.ts"
import { locationIn, type ProsePassage } from "../passages.ts"

/** `family` is a requirement id's letters, `NUMBERED` (Kiro) or `NAMED` (OpenSpec). Criteria have a `parent`. */
export type Requirement = Location & {
  id: string
  key: string
  family: string
  text: string
  parent?: string
  isDropped?: boolean
}

export const NUMBERED = "numbered"
export const NAMED = "named"
export const ID = String.raw`(?<![A-Za-z\d/_.-])((?:[A-Z]{1,5}-){0,2}[A-Z]{1,5})-?(\d{1,4}(?:\.\d{1,3}){0,2}[a-z]?)(?![A-Za-z\d_])`
export const REQUIREMENT_WORD = "requirements?|要件|需求"

const LONGEST_RANGE = 20
const DEFINED = new RegExp(String.raw`^(?:\[[ xX]\] |[\d.]+ )?\[?${ID}\]?(?= ?(?:[:.)|(—–-]|$)| [^a-z])`, "gm")
const NUMBERED_HEADING = new RegExp(String.raw`^(?:${REQUIREMENT_WORD}) ?(\d{1,3})(?!\.?\d)[ :.-]*(.*)`, "i")
const DROPPED =
  /~~|\b(?:deferred|withdrawn|out of scope|won['’]t have)\b|\((?:removed|optional|future)\)|^(?:future|non-?goals?|removed requirements)\b/i

/** Normalises a requirement's id, so that `FR-001` and `FR1` compare equal. */
export function requirementKey(family: string, number: string): string {
  return `${family} ${number.replace(/^0+(?=\d)/, "")}`
}

/** Finds the requirements that a document defines, in order. */
export function requirementsIn(passages: ProsePassage[]): Requirement[] {
  let group: { number: string; scopeEnd: number } | undefined
  return passages.flatMap((passage): Requirement[] => {
    const { block, text } = passage
    const location = locationIn(passage, 0)
    const numbered = (id: string, words: string): Requirement => ({
      ...location,
      id,
      key: requirementKey(NUMBERED, id),
      family: NUMBERED,
      text: words,
    })
    if (block.kind === "heading") {
      const [, number, title = ""] = NUMBERED_HEADING.exec(text) ?? []
      if (number) group = { number, scopeEnd: block.scopeEnd }
      if (number) return [numbered(number, title)]
      const name = /^Requirement: (.+)/.exec(text)?.[1]
      const isDropped = DROPPED.test(block.section?.text.slice(0, 60) ?? "")
      if (name) return [{ ...location, isDropped, id: name, key: name.toLowerCase(), family: NAMED, text: "" }]
    }
    if (
      group &&
      block.line <= group.scopeEnd &&
      block.kind === "item" &&
      block.level === 1 &&
      /^\d/.test(block.marker)
    ) {
      return [
        {
          ...numbered(`${group.number}.${block.marker.slice(0, -1)}`, text),
          parent: requirementKey(NUMBERED, group.number),
        },
      ]
    }
    return [...text.matchAll(DEFINED)].flatMap((match) => withIds(passage, match))
  })
}

/** Turns one definition into requirements. A range such as "R9-R11. Keep it short" defines three. */
function withIds(
  passage: ProsePassage,
  { 0: whole, 1: family = "", 2: number = "", index }: RegExpExecArray,
): Requirement[] {
  const rest = passage.text.slice(index + whole.length, index + 400)
  const [range = "", last = number] = new RegExp(`^[-–](?:${family}-?)?(\\d{1,3})(?=[.:])`).exec(rest) ?? []
  const later = Array.from(
    { length: Math.min(LONGEST_RANGE, Number(last) - Number(number)) },
    (_, step) => `${Number(number) + step + 1}`,
  )
  const letters = whole.slice(whole.lastIndexOf(family), whole.lastIndexOf(number))
  const text = rest.slice(range.length).replace(/^[ :.)|—–-]+/, "")
  const isDropped = [text, passage.block.section?.text ?? ""].some((words) => DROPPED.test(words.slice(0, 60)))
  return [number, ...later].map((own) => ({
    ...locationIn(passage, index),
    id: letters + own,
    key: requirementKey(family, own),
    family,
    text,
    isDropped,
  }))
}

/** Whether some task must address a requirement. Success criteria, user stories and deferred requirements need none. */
export function needsTask({ family, isDropped }: Requirement, isCitedAfterLabel: boolean): boolean {
  // An id named after a topic, such as AUTH-01, counts as a requirement only if the plan cites it after a label.
  const isTopic = isCitedAfterLabel && family.length > 2
  return !isDropped && (family === NUMBERED || family === NAMED || isTopic || isRequirementFamily(family))
}

export function isRequirementFamily(family: string): boolean {
  return /(?:^|-)(?:N?FR|REQ|R|[BTU]R)(?:-|$)/.test(family)
}
