import type { Location } from "../finding.ts"
import { isFromOtherPlan, locationIn, type ProsePassage } from "../passages.ts"
import { OPENING, type Reference, referencesAt } from "./references.ts"

/**
 * What a sentence says about tasks: `subjects` (if empty, the enclosing task) need, block, point at or just name
 * `objects`. An `arrow` may be read in either direction, and `loosely` is an order that is mentioned in passing.
 */
export type TaskStatement = Location & {
  relation: "needs" | "blocks" | "arrow" | "loosely" | "points" | "names"
  subjects: Reference[]
  objects: Reference[]
}

const NEEDS =
  "depends?[ _-](?:only |also |directly )?(?:up)?on|(?:depends|after)(?= ?:)|dependent on|dependenc(?:y|ies)|deps|blocked[ _-]by|requires|prerequisites?|needs|依存(?:関係|先|タスク)?|前提(?:タスク|条件)?|依赖(?:于|关系|任务)?|前置(?:任务|条件)?"
const CUE = new RegExp(
  `(?<![a-z])(?:(?<needs>${NEEDS})|(?<blocks>blocks|unblocks))(?<colon> ?:)? ?(?:both |the )?`,
  "gi",
)
const DENIED = /(?:\bnot|n['’]t|\bno|\bnever|\bnothing|\bneither|\bwithout|不|无)(?: \w+)? ?$/i
const SUBJECT_GAP = /^(?: ?\([^()]{0,80}\))?[ :,(—–-]*(?:(?:also|only|is|are|which) |は|が)?$/
const ARROW = /^ ?(?:→|-+>|=>|⇒) ?/
const NEXT_CLAUSE =
  /^ ?(?:→|-+>|=>|⇒)|^ (?:depends?|needs|requires|blocks|must|can|may|is|runs?|parallel|independent)\b/
const NEEDED_JAPANESE = /^ ?(?:に依存(?!しな|せず)|の完了(?:後|が必要))/
const COLUMN = new RegExp(`^(?:${NEEDS}|after)$`, "i")

export function statementsIn(passages: ProsePassage[]): TaskStatement[] {
  let columns: string[] = []
  return passages.flatMap((passage, index) => {
    const { block, text } = passage
    if (block.kind === "front-matter") return []
    const previous = passages[index - 1]?.block
    if (block.kind === "row" && !(previous?.kind === "row" && block.line - previous.line <= 2))
      columns = text.split(" | ")
    return [
      ...(block.kind === "row" ? inRow(passage, columns) : []),
      ...underLabel(passage, passages, index),
      ...inText(passage),
    ]
  })
}

function inRow(passage: ProsePassage, columns: string[]): TaskStatement[] {
  const cells = passage.text.split(" | ")
  const needed = cells[columns.findIndex((name) => COLUMN.test(name.trim()))]
  const name = columns[0] ?? ""
  if (needed === undefined || !/task|unit|step|phase|^(?:id|#|no\.?)$|タスク|任务/i.test(name)) return []
  const kind = /phase/i.test(name) ? "phase" : "task"
  const { references: subjects } = referencesAt((cells[0] ?? "").replace(/:.*/, ""), 0, kind)
  const { references: objects } = referencesAt(needed, 0, kind)
  return subjects.length > 0 ? [{ ...locationIn(passage, 0), relation: "needs", subjects, objects }] : []
}

/** Reads the dependencies in a list below a label that stands alone on its line, such as "Depends on:". */
function underLabel({ text, block }: ProsePassage, passages: ProsePassage[], index: number): TaskStatement[] {
  const label = text.slice(text.lastIndexOf("\n") + 1).trim()
  if (!label.endsWith(":") || !COLUMN.test(label.slice(0, -1))) return []
  const statements: TaskStatement[] = []
  for (let at = index + 1; at < index + 50; at++) {
    const item = passages[at]
    if (item?.block.kind !== "item" || item.block.level <= block.level) break
    const { references: objects, end } = referencesAt(item.text, 0)
    const isSentence = /^ (?:depends|needs|requires|blocks|must|can|is)\b/.test(item.text.slice(end, end + 12))
    if (!isSentence) statements.push({ ...locationIn(item, 0), relation: "needs", subjects: [], objects })
  }
  return statements
}

function passingRelation(before: string): TaskStatement["relation"] {
  if (/(?:^|[\n.] ?|\bthis (?:task )?)must (?:be done|come|run) after $/i.test(before)) return "needs"
  if (/\b(?:after|before|once|until) $/i.test(before)) return "loosely"
  return /\b(?:see|in|from|by) $/i.test(before) ? "points" : "names"
}

function inText(passage: ProsePassage): TaskStatement[] {
  const { text } = passage
  // Most passages name no task. Leaving early saves a huge plan much time and memory.
  if (text.search(CUE) === -1 && text.search(OPENING) === -1) return []
  const cues = new Map([...text.matchAll(CUE)].map((cue) => [cue.index + cue[0].length, cue]))
  const starts = new Set([...cues.keys(), ...[...text.matchAll(OPENING)].map(({ index }) => index)])
  const statements: TaskStatement[] = []
  let previous = { references: [] as Reference[], end: 0 }
  for (const start of [...starts].sort((a, b) => a - b)) {
    if (start < previous.end) continue
    const cue = cues.get(start)
    const isLabel = cue?.groups?.colon !== undefined || /^depend/i.test(cue?.[0] ?? "")
    const list = referencesAt(text, start, isLabel ? "task" : undefined)
    if (list.references.length === 0) continue
    const gap = text.slice(Math.max(previous.end, (cue?.index ?? start) - 120), cue?.index ?? start)
    const isAdjacent = previous.end + gap.length === (cue?.index ?? start) && previous.end > 0
    // In "T3 needs T1, T4 needs T2", the list's last reference (T4) is the subject of the next clause.
    const isCut =
      list.references.length > 1 && (cue || ARROW.test(gap)) && NEXT_CLAUSE.test(text.slice(list.end, list.end + 20))
    const objects = isCut ? list.references.slice(0, -1) : list.references
    const say = (relation: TaskStatement["relation"], subjects: Reference[] = []): void => {
      statements.push({ ...locationIn(passage, start), relation, subjects, objects })
    }
    if (isFromOtherPlan(text, start, list.end) || DENIED.test(gap)) say("names")
    else if (cue) {
      const relation = cue.groups?.blocks ? "blocks" : "needs"
      // The cue must open a clause: in "the report, which requires Task 4", the subject may not be this task.
      const opensClause = /(?:^|[\n.;:(|,、。—–-]|\b(?:this|it|this task|and)|は) ?$/i.test(gap)
      if (isAdjacent && SUBJECT_GAP.test(gap)) say(relation, previous.references)
      else say(opensClause || cue.groups?.colon ? relation : "loosely")
    } else if (isAdjacent && ARROW.test(gap) && gap.replace(ARROW, "") === "") say("arrow", previous.references)
    else if (NEEDED_JAPANESE.test(text.slice(list.end, list.end + 12)))
      say("needs", isAdjacent && /^ ?[はが]/.test(gap) ? previous.references : [])
    else say(passingRelation(gap))
    previous = isCut ? { ...list, references: list.references.slice(-1) } : list
  }
  return statements
}
