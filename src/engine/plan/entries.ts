import { z } from "zod"
import { headingsOver, type LineSpan, type MarkdownBlock, plainLine } from "./blocks.ts"

export type Label = "phase" | "milestone" | "task" | "step" | "number" | "none"

/** A heading, list item or labelled line: something that may turn out to be a phase or a task. */
export type PlanEntry = LineSpan & {
  id: string
  title: string
  label: Label
  hasCheckbox: boolean
  block: MarkdownBlock
}

export type Todo = PlanEntry & { dependencies: string[] }

const ID = String.raw`(\d+(?:[.-]\d+)*[a-z]?|[A-Z]\d+|[IVX]+|[A-Z](?=\s?[:.)—–-]|$)|[一二三四五六七八九十]+)(?![a-zA-Z\d])`
const worded = (words: string): RegExp => new RegExp(`^(?:${words}) ?#?${ID}`, "i")
const LABELS: [Label, RegExp][] = [
  ["phase", worded("(?:phase|stage|wave|sprint|chunk|fase|étape)(?![a-z])|フェーズ|段階|阶段|階段|단계")],
  ["phase", /^第 ?([\d一二三四五六七八九十]+) ?(?:フェーズ|段階|阶段|階段)/],
  ["milestone", worded("milestone(?![a-z])|マイルストーン|里程碑")],
  ["task", worded("(?:task|unit|aufgabe|tâche|tarea|tarefa)(?![a-z])|タスク|作業|任务|任務|작업")],
  ["task", /^\[?((?:T|U|TASK)-?\d+(?:\.\d+)*[a-z]?)\]?(?!\w)/],
  ["task", /^(?:task|タスク|任务)():/i],
  ["step", worded("(?:step|schritt|paso)(?![a-z])|ステップ|手順|步骤|步驟")],
  ["step", /^第 ?([\d一二三四五六七八九十]+) ?步/],
  ["number", /^(\d{1,3}(?:\.\d+)+[a-z]?(?=[.):]?\s)|\d{1,3}(?=[.):、](?!\d)))/],
]
const CHECKBOX = /^\[[ xX~/-]\]\*?[ \t]+/
const ORNAMENT = /^[^\p{L}\p{N}[]+/u
const SEPARATOR = /^[\s:.)、—–-]+/
const LONGEST_TITLE = 300

const WORK =
  /^(?:tasks?|steps|to-?dos?|(?:key |proposed )?changes|plan|work|approach|execution|implementation(?: (?:order|sequence|steps|plan))?(?! (?:notes|strategy))|order of work|実装|手順|タスク|作業|実施|实施|实现|任务|步骤)(?![a-z])/i
const NOT_WORK =
  /^(?:(?:key |technical |design |open |success |acceptance )*(?:decisions?|questions|criteria|risks?|requirements|constraints|considerations|assumptions)|overview|summary|introduction|context|background|problem|(?:non-?)?goals?|objectives|out of scope|scope|verification|validation|testing|test plan|progress|references|notes|alternatives|future|current state|root causes?|definition of done|constitution|self-review|概要|背景|目的|目标|概述|要件|検証|リスク|风险|決定事項)(?![a-z])/i

const Id = z.union([z.string(), z.number()]).transform(String)
const Todos = z.object({
  todos: z.array(z.object({ id: Id, content: z.string(), dependencies: z.array(Id).catch([]) })),
})

const entriesByBlocks = new WeakMap<readonly MarkdownBlock[], PlanEntry[]>()

/** Lists the entries of a document's blocks. The result is cached and shared, so callers must not change it. */
export function entriesOf(blocks: readonly MarkdownBlock[]): PlanEntry[] {
  return entriesByBlocks.getOrInsertComputed(blocks, readEntries)
}

function readEntries(blocks: readonly MarkdownBlock[]): PlanEntry[] {
  const lastLine = blocks.at(-1)?.scopeEnd ?? 0
  return blocks.flatMap((block) => {
    const sectionEnd = block.section?.scopeEnd ?? lastLine
    if (block.kind === "heading") return [entryOf(block, block.text, block.line, block.scopeEnd)]
    if (block.kind === "item") {
      const entry = entryOf(block, block.text, block.line, block.scopeEnd)
      if (!hasLabelWord(entry)) return [entry]
      if (!entry.hasCheckbox && !/^[TU]/.test(entry.id) && !isCaption(block.text, entry)) {
        return [{ ...entry, label: "none", id: "" }]
      }
      // A bold list item acts as a heading: its details follow without being indented.
      const isHeadline = block.level === 1 && /^\*\*.*\*\*$/.test(block.text.replace(CHECKBOX, ""))
      return [isHeadline ? { ...entry, endLine: sectionEnd } : entry]
    }
    if (block.kind === "row") {
      const entry = entryOf(block, block.text.replace(" | ", ": ").split(" | ", 1)[0] ?? "", block.line, block.endLine)
      return entry.label === "task" && /^T/.test(entry.id) ? [entry] : []
    }
    if (block.kind !== "paragraph" || block.level > 0) return []
    // Plain text has no headings, only lines such as "Task 2: …".
    return block.text.split("\n").flatMap((text, index) => {
      const entry = entryOf(block, text, block.line + index, sectionEnd)
      return hasLabelWord(entry) && isCaption(text, entry) ? [entry] : []
    })
  })
}

/** Reads the `todos` list from a plan's YAML front matter. */
export function todosOf(blocks: readonly MarkdownBlock[]): Todo[] {
  const [block] = blocks
  if (block?.kind !== "front-matter") return []
  const lines = block.text.split("\n")
  const idLines = lines.flatMap((line, index) => (/^[ -]{2,8}id:/.test(line) ? [index + 1] : []))
  return (Todos.safeParse(parseYaml(block.text)).data?.todos ?? []).map(({ id, content, dependencies }, index) => {
    const line = idLines[index] ?? block.line
    const endLine = Math.max(line, (idLines[index + 1] ?? block.endLine) - 1)
    return { id, title: content, label: "task", hasCheckbox: false, block, line, endLine, dependencies }
  })
}

/** Tells from the headings above an entry whether its section lists work, or something else such as goals or risks. */
export function sectionKindOf({ block }: PlanEntry): "work" | "aside" | "unknown" {
  for (const heading of headingsOver(block)) {
    if (heading.level === 1 && heading.line <= 3) break
    const { label, title } = readLabel(heading.text)
    if (label === "phase" || label === "milestone") return "work"
    if (NOT_WORK.test(title)) return "aside"
    if (WORK.test(title)) return "work"
  }
  return "unknown"
}

/** Whether a title such as "Overview" names a section of the document rather than a piece of work. */
export function isSectionName(title: string): boolean {
  return (
    title.split(" ").length <= 3 &&
    [NOT_WORK, WORK].some((names) => title.replace(names, "").length < Math.min(title.length, 6))
  )
}

function entryOf(block: MarkdownBlock, text: string, line: number, endLine: number): PlanEntry {
  const { id, title, label } = readLabel(text.replace(CHECKBOX, ""))
  return { id, title, label, hasCheckbox: CHECKBOX.test(text), block, line, endLine }
}

function readLabel(text: string): Pick<PlanEntry, "id" | "title" | "label"> {
  const line = plainLine(text.slice(0, LONGEST_TITLE)).normalize("NFKC")
  const bare = line.replace(ORNAMENT, "").replace(/\s+/g, " ")
  for (const [label, pattern] of LABELS) {
    const match = pattern.exec(bare)
    if (match) return { label, id: match[1] ?? "", title: bare.slice(match[0].length).replace(SEPARATOR, "") }
  }
  return { label: "none", id: "", title: bare }
}

function hasLabelWord({ label }: PlanEntry): boolean {
  return label !== "none" && label !== "number"
}

/** Whether a line is a task's title ("Task 2: Add it") rather than a sentence about it ("Task 2 needs the schema"). */
function isCaption(text: string, { title }: PlanEntry): boolean {
  const line = plainLine(text.slice(0, LONGEST_TITLE)).normalize("NFKC").replace(/\s+/g, " ")
  return /[:.)—–-]$/.test(line.slice(0, line.length - title.length).trimEnd())
}

function parseYaml(text: string): unknown {
  try {
    return Bun.YAML.parse(text)
  } catch {
    return undefined
  }
}
