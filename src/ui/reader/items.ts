import { rememberRecent } from "../../engine/base/text/recent.ts"
import { SEVERITIES } from "../../engine/schema/severity.ts"
import { headingsOf } from "./markdown/blocks.ts"
import { linesIn, type MarginNote, type ReaderFile } from "./material.ts"
import type { Place } from "./state.ts"

/** A file, or the part of a plan under one heading. It is an entry of the outline, and can be folded. */
export interface Section {
  key: string
  title: string
  /** 0 for a file. */
  level: number
  parent: Section | undefined
  file: ReaderFile
  line: number
  endLine: number
  /** The notes in it, with those in the sections below it. */
  notes: MarginNote[]
}

/** One stop of the cursor. It takes one row of the screen or several. */
export type Item = Place & { file: ReaderFile; section: Section | undefined; opens?: Section } & (
    | { kind: "file" }
    /** `counterpart` is the other version of a changed line. `notes` are those whose passage includes the line. */
    | { kind: "line" | "added" | "removed"; text: string; counterpart?: string; notes: readonly MarginNote[] }
    | { kind: "gap"; count: number }
    | { kind: "note"; note: MarginNote }
  )

export type TextItem = Extract<Item, { text: string }>

/** How many unchanged lines are shown on each side of a change or a note. */
const CONTEXT = 3
const NO_NOTES: readonly MarginNote[] = []

/** The item at which each place was last found, which spares a search at each key. */
const origins = new WeakMap<Place, Item>()

export const cachedLines = rememberRecent(linesIn)

/** Lists everything that the cursor can stop on, in reading order. Nothing is wrapped or styled yet. */
export function itemsOf(
  files: readonly ReaderFile[],
  notes: readonly MarginNote[],
  openGaps: readonly string[],
): Item[] {
  const rank = ({ severity }: MarginNote): number => SEVERITIES.indexOf(severity ?? "nit")
  const notesByPath = Map.groupBy(
    notes.toSorted((a, b) => rank(a) - rank(b)),
    ({ path }) => path,
  )
  return files.flatMap((file) => {
    const hasHeading = files.length > 1 || !file.isProse || file.text === ""
    return itemsOfFile(file, notesByPath.get(file.path) ?? [], openGaps, hasHeading)
  })
}

function itemsOfFile(file: ReaderFile, notes: MarginNote[], openGaps: readonly string[], hasHeading: boolean): Item[] {
  const { path } = file
  const lines = cachedLines(file.text)
  const below = Map.groupBy(notes, ({ endLine }) => Math.min(endLine, lines.length))
  const covering = Map.groupBy(notes.flatMap(coveredLines), ({ line }) => line)
  const changes = Map.groupBy(file.changes ?? [], ({ number }) => number)
  const headings = file.isProse ? headingsOf(file.text) : undefined
  const landmarks = [...changes.keys(), ...covering.keys()]
  const near = new Set(landmarks.flatMap((line) => range(line - CONTEXT, line + CONTEXT)))
  const isShown = (line: number): boolean => !file.changes || near.has(line) || headings?.has(line) === true

  const items: Item[] = []
  const seenTitles = new Map<string, number>()
  let section: Section | undefined
  function open(title: string, level: number, line: number, endLine: number): Section {
    while (section && section.level >= level) section = section.parent
    seenTitles.set(title, (seenTitles.get(title) ?? 0) + 1)
    const key = `${path}\n${title}\n${seenTitles.get(title)}`
    section = { key, title, level, parent: section, file, line, endLine, notes: [] }
    return section
  }
  function addNotes(line: number): void {
    for (const note of below.get(line) ?? []) {
      items.push({ kind: "note", path, line, tag: note.id, file, section, note })
      for (let holder = section; holder; holder = holder.parent) holder.notes.push(note)
    }
  }

  if (hasHeading) {
    const opens = open(path, 0, 0, lines.length)
    items.push({ kind: "file", path, line: 0, tag: "file", file, section, opens })
  }
  addNotes(0)
  let replaced: TextItem[] = []
  for (let line = 1, shownUpTo = 0; line <= lines.length + 1; line++) {
    if (line > shownUpTo && line <= lines.length && !isShown(line)) {
      let end = line
      while (end < lines.length && !isShown(end + 1)) end++
      const tag = `gap ${path}:${line}`
      shownUpTo = end
      if (end > line && !openGaps.includes(tag)) {
        items.push({ kind: "gap", path, line, tag, file, section, count: end - line + 1 })
        line = end
        continue
      }
    }
    const here = changes.get(line) ?? []
    const removed = here
      .filter(({ sign }) => sign === "-")
      .map(
        ({ text }, at): TextItem => ({
          kind: "removed",
          path,
          line,
          tag: `-${at}`,
          file,
          section,
          text,
          notes: NO_NOTES,
        }),
      )
    for (const item of removed) items.push(item)
    const text = lines[line - 1]
    if (text === undefined) break

    const isAdded = here.length > removed.length
    if (!isAdded || removed.length > 0) replaced = isAdded ? removed : []
    const old = replaced.shift()
    if (old) old.counterpart = text
    const heading = headings?.get(line)
    const opens = heading && open(heading.title, heading.level, line, heading.endLine)
    const own = covering.get(line)?.map(({ note }) => note) ?? NO_NOTES
    items.push({
      kind: isAdded ? "added" : "line",
      path,
      line,
      tag: "",
      file,
      section,
      opens,
      text,
      counterpart: old?.text,
      notes: own,
    })
    addNotes(line)
  }
  return items
}

function coveredLines(note: MarginNote): { line: number; note: MarginNote }[] {
  return note.line === null ? [] : range(note.line, note.endLine).map((line) => ({ line, note }))
}

function range(from: number, to: number): number[] {
  return Array.from({ length: Math.max(0, to - from + 1) }, (_, at) => from + at)
}

/** Returns the sections that hold an item, innermost first. A heading does not lie in the section that it opens. */
export function sectionsOver(item: Item): Section[] {
  const over: Section[] = []
  for (let section = item.opens ? item.opens.parent : item.section; section; section = section.parent)
    over.push(section)
  return over
}

export function withoutFolded(items: Item[], folded: readonly string[]): Item[] {
  const keys = new Set(folded)
  return keys.size === 0 ? items : items.filter((item) => !sectionsOver(item).some(({ key }) => keys.has(key)))
}

/** Finds the item at a place. If that is gone or folded away, it finds the last item before it. */
export function indexOfPlace(items: readonly Item[], place: Place | null): number {
  if (!place) return 0
  const origin = origins.get(place)
  const known = origin ? items.indexOf(origin) : -1
  if (known >= 0) return known
  const { path, line, tag } = place
  const exact = items.findIndex(
    (item) => item.tag === tag && (item.kind === "note" || (item.line === line && item.path === path)),
  )
  const found = items[exact]
  if (found) origins.set(place, found)
  if (found) return exact
  return Math.max(
    0,
    items.findLastIndex((item) => item.line <= line && item.path === path && item.kind !== "note"),
  )
}

export function placeOf(item: Item): Place {
  const place = { path: item.path, line: item.line, tag: item.tag }
  origins.set(place, item)
  return place
}
