import type { Spot } from "../finding.ts"
import { type Passage, spotIn } from "../passages.ts"

/** `family` is an id's letters; Kiro's numbers and OpenSpec's names have their own. A criterion has a `parent`. */
export type Requirement = Spot & {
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

/** `FR-001` and `FR1` are one id. */
export function keyOf(family: string, number: string): string {
  return `${family} ${number.replace(/^0+(?=\d)/, "")}`
}

/** The requirements that a document lays down, in order. */
export function requirementsIn(passages: Passage[]): Requirement[] {
  let group: { number: string; reach: number } | undefined
  return passages.flatMap((passage): Requirement[] => {
    const { block, text } = passage
    const spot = spotIn(passage, 0)
    const numbered = (id: string, words: string): Requirement => ({
      ...spot,
      id,
      key: keyOf(NUMBERED, id),
      family: NUMBERED,
      text: words,
    })
    if (block.kind === "heading") {
      const [, number, title = ""] = NUMBERED_HEADING.exec(text) ?? []
      if (number) group = { number, reach: block.reach }
      if (number) return [numbered(number, title)]
      const name = /^Requirement: (.+)/.exec(text)?.[1]
      if (name)
        return [
          {
            ...spot,
            isDropped: DROPPED.test(block.section?.text.slice(0, 60) ?? ""),
            id: name,
            key: name.toLowerCase(),
            family: NAMED,
            text: "",
          },
        ]
    }
    if (group && block.line <= group.reach && block.kind === "item" && block.level === 1 && /^\d/.test(block.marker)) {
      return [
        { ...numbered(`${group.number}.${block.marker.slice(0, -1)}`, text), parent: keyOf(NUMBERED, group.number) },
      ]
    }
    return [...text.matchAll(DEFINED)].flatMap((match) => withIds(passage, match))
  })
}

/** "R9-R11. Keep it short" lays down three. */
function withIds(
  passage: Passage,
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
    ...spotIn(passage, index),
    id: letters + own,
    key: keyOf(family, own),
    family,
    text,
    isDropped,
  }))
}

/** Success criteria, user stories and what the spec itself puts off need no task of their own. */
export function needsTask({ family, isDropped }: Requirement, isCitedAfterLabel: boolean): boolean {
  // Ids such as AUTH-01 are called after their topic, and only the plan's use of them shows what they are.
  const isTopic = isCitedAfterLabel && family.length > 2
  return !isDropped && (family === NUMBERED || family === NAMED || isTopic || isRequirementFamily(family))
}

export function isRequirementFamily(family: string): boolean {
  return /(?:^|-)(?:N?FR|REQ|R|[BTU]R)(?:-|$)/.test(family)
}
