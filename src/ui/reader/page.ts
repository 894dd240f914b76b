import type { Panes } from "../state/live.ts"
import type { Size } from "../text/layout.ts"
import { cachedLines, type Item, indexOfPlace, itemsOf, type Section, withoutFolded } from "./items.ts"
import type { MarginNote, Material, ReaderFile } from "./material.ts"
import type { ReaderState } from "./state.ts"

interface Contents {
  /** Every item, folded away or not. */
  all: Item[]
  /** The items that are not folded away. */
  items: Item[]
  sections: Section[]
  /** The indexes of the notes in `all`. */
  noteIndexes: number[]
  /** The width of the line numbers. */
  digits: number
  hasChanges: boolean
}

/** The widths of the reader's panels. A panel for which there is no room has the width 0. */
export interface Columns {
  outline: number
  text: number
  side: number
}

/** The reader at one moment. Drawing and the keys both work from it. */
export interface Page extends Contents {
  material: Material
  state: ReaderState
  /** The agents' streamed output, from which an unfinished answer is drawn. */
  panes: Panes
  /** The index of the cursor's item in `items`. */
  index: number
  item: Item | undefined
  columns: Columns
  /** The room inside the text's panel. */
  room: Size
}

/** The outline leaves this much to the text's panel, which is enough for lines of 80 characters. */
const TEXT_WIDTH = 92
const WIDTH_FOR_OUTLINE = 116
const WIDTH_FOR_SIDE = 176
const NO_PANES: Panes = new Map()

const cache = new WeakMap<Material, Contents & { inputs: unknown[] }>()

export function pageOf(material: Material, state: ReaderState, panes = NO_PANES): Page {
  const contents = contentsOf(material, state)
  const index = indexOfPlace(contents.items, state.cursor)
  const { width, height } = state.size
  const outline =
    width >= WIDTH_FOR_OUTLINE && contents.sections.length > 1 ? Math.min(width - TEXT_WIDTH, width >> 2, 42) : 0
  const side = width >= WIDTH_FOR_SIDE && material.notes.some(({ finding }) => finding) ? Math.floor(width * 0.3) : 0
  const columns = { outline, side, text: width - outline - side }
  const room = { width: columns.text - 4, height: Math.max(1, height - 3) }
  return { ...contents, material, state, panes, index, item: contents.items[index], columns, room }
}

export function withState(page: Page, change: Partial<ReaderState>): Page {
  return pageOf(page.material, { ...page.state, ...change }, page.panes)
}

/** Returns the index of the cursor's item in `all`. */
export function indexInAll({ all, item }: Page): number {
  return item ? all.indexOf(item) : 0
}

/** Returns the finding under the cursor, or else the one whose passage includes the cursor's line. */
export function findingUnderCursor({ item }: Page): MarginNote | undefined {
  const notes = item?.kind === "note" ? [item.note] : item && "notes" in item ? item.notes : []
  return notes.find(({ finding }) => finding)
}

/** Returns the note under the cursor. */
export function noteAt({ item }: Page): MarginNote | undefined {
  return item?.kind === "note" ? item.note : undefined
}

function contentsOf(material: Material, state: ReaderState): Contents {
  const inputs = [state.comparison, state.evidence, state.openGaps, state.folded]
  const known = cache.get(material)
  if (known?.inputs.every((input, at) => input === inputs[at])) return known

  const { files, notes } = shownFiles(material, state)
  const all = itemsOf(files, notes, state.openGaps)
  const longest = files.reduce((most, { text }) => Math.max(most, cachedLines(text).length), 10)
  const contents = {
    inputs,
    all,
    items: withoutFolded(all, state.evidence ? [] : state.folded),
    sections: all.filter(({ opens }) => opens).flatMap(({ opens }) => opens ?? []),
    noteIndexes: [...all.keys()].filter((at) => all[at]?.kind === "note"),
    digits: String(longest).length,
    hasChanges: files.some(({ changes }) => changes?.length),
  }
  cache.set(material, contents)
  return contents
}

function shownFiles(
  material: Material,
  { evidence, comparison }: ReaderState,
): { files: ReaderFile[]; notes: MarginNote[] } {
  const citation = evidence?.citations[evidence.index]
  if (citation) {
    const { path, line, quote } = citation
    const text = material.textOf(path) ?? ""
    const endLine = line === null ? 0 : line + quote.trim().split("\n").length - 1
    const cited = material.notes.filter(({ id }) => id === evidence.id)
    return {
      files: [{ path, text, isProse: /\.(md|markdown)$/i.test(path) }],
      notes: cited.map((note) => ({ ...note, ...citation, endLine, comment: undefined })),
    }
  }
  const compared = comparison === null ? undefined : material.comparisons[comparison]?.files()
  if (compared) return { files: compared, notes: material.notes }

  const own = new Set(material.files.map(({ path }) => path))
  const others = [...new Set(material.notes.map(({ path }) => path))].filter((path) => !own.has(path))
  const outside = others.map((path): ReaderFile => {
    const text = material.textOf(path)
    const remark = text === undefined ? "missing, or may not be read" : "not under review"
    return { path, text: text ?? "", isProse: false, changes: [], remark }
  })
  return { files: [...material.files, ...outside], notes: material.notes }
}
