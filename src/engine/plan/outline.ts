import { basename } from "node:path"
import type { Document } from "../schema/target.ts"
import { type LineSpan, lastWrittenLine, type MarkdownBlock, parseBlocks } from "./blocks.ts"
import { entriesOf, isSectionName, type Label, type PlanEntry, sectionKindOf, todosOf } from "./entries.ts"

/** A phase or a task. `id` is as the plan spells it, without a word such as "Task"; it may be empty. */
export type Part = LineSpan & { id: string; title: string; path: string }
export type Outline = { phases: Part[]; tasks: Part[] }

type EntryTest = (entry: PlanEntry) => boolean

const ORDER_OF_WORK =
  /^(?:(?:implementation|execution|build|work|task) (?:order|sequence|steps)|order of (?:work|implementation))\b/i

const isHeading: EntryTest = ({ block }) => block.kind === "heading"
const isOuterItem: EntryTest = ({ block }) => block.kind === "item" && block.level === 1
const isOrdered: EntryTest = (entry) => isOuterItem(entry) && /^\d/.test(entry.block.marker)
const isNotAside: EntryTest = (entry) => sectionKindOf(entry) !== "aside"
const isInWork: EntryTest = (entry) => sectionKindOf(entry) === "work"
const isNumberedHeading: EntryTest = (entry) =>
  isHeading(entry) && entry.label === "number" && !isSectionName(entry.title) && isNotAside(entry)

/** Ways of writing tasks, most reliable first. The first that a plan uses wins; later matches are steps or notes. */
const SURE_STYLES: EntryTest[] = [
  (entry) => entry.label === "task" && entry.hasCheckbox && /^T\d/.test(entry.id),
  (entry) => entry.label === "task" && isHeading(entry),
  (entry) => entry.label === "task" && entry.hasCheckbox,
  (entry) => entry.label === "number" && entry.hasCheckbox,
]
const LOOSE_STYLES: EntryTest[] = [
  (entry) => entry.label === "step" && isHeading(entry),
  isNumberedHeading,
  (entry) => entry.label === "task" && entry.block.kind !== "row" && isNotAside(entry),
  (entry) => entry.label === "step" && isNotAside(entry),
  (entry) => entry.block.kind === "row" && isNotAside(entry),
  (entry) => entry.label === "milestone" && isHeading(entry),
  (entry) => entry.hasCheckbox && isOuterItem(entry) && isNotAside(entry),
  (entry) => isOrdered(entry) && isInWork(entry),
  // An ExecPlan describes its work in prose, and lists it only under "Progress".
  (entry) => entry.hasCheckbox && isOuterItem(entry) && /^progress\b/i.test(entry.block.section?.text ?? ""),
  (entry) => isHeading(entry) && entry.label === "none" && !isSectionName(entry.title) && isInWork(entry),
  (entry) => isOuterItem(entry) && isInWork(entry),
  (entry) => isOrdered(entry) && isNotAside(entry),
]

/** Finds a plan's phases and tasks. They come from its `tasks` file if it has one, else from the document with most. */
export function outlineOf(documents: Document[]): Outline {
  const outlines = documents.map(outlineOfDocument).sort((a, b) => b.tasks.length - a.tasks.length)
  const taskList = outlines.find(({ tasks }) => /^tasks\./i.test(basename(tasks[0]?.path ?? "")))
  return taskList ?? outlines[0] ?? { phases: [], tasks: [] }
}

const outlineByDocument = new WeakMap<Document, Outline>()

function outlineOfDocument(document: Document): Outline {
  return outlineByDocument.getOrInsertComputed(document, readOutline)
}

function readOutline({ path, text }: Document): Outline {
  const blocks = parseBlocks(text)
  const lines = text.split("\n")
  const entries = entriesOf(blocks)
  const listed = listedWork(blocks, entries)
  const groups = new Set(listed.filter((entry, index) => isGroupOf(entry, listed[index + 1])))
  const tasks = listed.filter((entry) => !groups.has(entry))
  const partsOf = (chosen: PlanEntry[]): Part[] =>
    chosen.map((entry, index) => {
      const { line, title, block } = entry
      const id = entry.id || (isOrdered(entry) ? block.marker.slice(0, -1) : "")
      const endLine = lastWrittenLine(lines, line, Math.min(entry.endLine, (chosen[index + 1]?.line ?? Infinity) - 1))
      return { id, title, path, line, endLine }
    })
  return { phases: partsOf(phasesOf(entries, tasks, groups)), tasks: partsOf(tasks) }
}

function listedWork(blocks: readonly MarkdownBlock[], entries: PlanEntry[]): PlanEntry[] {
  const inStyle = (styles: EntryTest[]): PlanEntry[] | undefined => {
    const style = styles.find((test) => entries.some(test))
    return style && entries.filter(style)
  }
  const todos = todosOf(blocks)
  const sure = inStyle(SURE_STYLES) ?? (todos.length > 0 ? todos : undefined)
  if (sure) return sure
  const [loose, steps] = [inStyle(LOOSE_STYLES) ?? [], stepsInOrder(entries)]
  return steps.length > loose.length ? steps : loose
}

/** The numbered steps of a plan's one section such as "Implementation order". Its other headings then describe a design. */
function stepsInOrder(entries: PlanEntry[]): PlanEntry[] {
  const [section, another] = entries.filter((entry) => isHeading(entry) && ORDER_OF_WORK.test(entry.title))
  if (!section || another) return []
  const inside = entries.filter(({ line }) => line > section.line && line <= section.endLine)
  return inside.some((entry) => isHeading(entry) && /^(?:step|number)$/.test(entry.label))
    ? []
    : inside.filter(isOrdered)
}

function isGroupOf(entry: PlanEntry, next: PlanEntry | undefined): boolean {
  return entry.id !== "" && next !== undefined && next.id.startsWith(`${entry.id}.`)
}

function phasesOf(entries: PlanEntry[], tasks: PlanEntry[], groups: Set<PlanEntry>): PlanEntry[] {
  const taken = new Set(tasks)
  const others = entries.filter((entry) => !taken.has(entry))
  const labelled = (label: Label, test: EntryTest): PlanEntry[] =>
    others.filter((entry) => entry.label === label && test(entry))
  const sections = new Set(tasks.map(({ block }) => block.section))
  const candidates = [
    labelled("phase", isHeading),
    labelled("milestone", isHeading),
    labelled("number", (entry) => isNumberedHeading(entry) && sections.has(entry.block)),
    [...groups],
    labelled("phase", isNotAside),
  ]
  // Only the first entry with each id is a phase: a later "Phase 1 verification" refers back to it.
  const byId = Map.groupBy(candidates.find((found) => found.length > 0) ?? [], (entry) => entry.id)
  return [...byId.values()].flatMap((same) => same.slice(0, 1))
}
