import { count, oneLine, printable } from "../../engine/base/text/printable.ts"
import { rememberRecent } from "../../engine/base/text/recent.ts"
import { tallyText } from "../text/change.ts"
import { clip, clipStart, joinWithDots, wrap } from "../text/layout.ts"
import { accent, bad, bold, dim, good, inverse, type Style, strikethrough, underline, warning } from "../text/style.ts"
import { tokensOf } from "../text/syntax.ts"
import { changedText } from "./changes.ts"
import { highlight } from "./highlight.ts"
import type { Item, Section, TextItem } from "./items.ts"
import { markdownRows, paintTokens } from "./markdown/line.ts"
import type { MarginNote, ReaderFile } from "./material.ts"
import { colourOf, fieldRows, noteRows } from "./note-rows.ts"
import type { Page } from "./page.ts"

/** Longer lines of code are cut, since one minified line would fill the screen many times over. */
const LONGEST_CODE_LINE = 2000

const tokensByPath = rememberRecent((path) => rememberRecent((text) => tokensOf(path, text), 1), 24)
const wrapped = new WeakMap<Item, { key: string; rows: string[] }>()

/** Draws the item at `index` with its margin. The cursor's item includes the text field that is open below it. */
export function itemRows(page: Page, index: number, isSelected = false): string[] {
  const item = page.items[index]
  if (!item) return []
  const isCurrent = index === page.index
  const width = textWidth(page)
  const hasNumber = item.kind === "line" || item.kind === "added"
  const sign = item.kind === "added" ? good("+") : item.kind === "removed" ? bad("-") : " "
  const note = item.kind === "note" ? item.note : "notes" in item ? leadNote(item.notes) : undefined
  const bar = note ? colourOf(note)("┃") : " "
  const row = (margin: string, mark: string, content: string, change = " "): string =>
    `${margin} ${mark} ${page.hasChanges ? `${change} ` : ""}${content}`

  const rows = contentRows(page, item, width).map((content, at) => {
    const number = (at === 0 && hasNumber ? String(item.line) : "").padStart(page.digits)
    const label = (isCurrent && at === 0 ? "▸" : " ") + number
    const margin = isSelected || (isCurrent && at === 0) ? accent(inverse(label)) : dim(label)
    return row(margin, item.kind === "note" && at === 0 ? colourOf(item.note)("●") : bar, content, sign)
  })
  const field = isCurrent ? fieldRows(page.state.field, width, page.room.height) : []
  const blank = " ".repeat(page.digits + 1)
  return [...rows, ...field.map((content, at) => row(blank, accent(at === 0 ? "●" : "┃"), content))]
}

/** Returns how many rows `itemRows` gives. */
export function heightOf(page: Page, index: number): number {
  const item = page.items[index]
  const field = index === page.index ? fieldRows(page.state.field, textWidth(page), page.room.height) : []
  return item ? contentRows(page, item, textWidth(page)).length + field.length : 0
}

/** Returns the width that is left beside the cursor, the line's number, the notes' bar and a change's sign. */
function textWidth({ room, digits, hasChanges }: Page): number {
  return room.width - digits - (hasChanges ? 6 : 4)
}

/** Returns the note whose colour the margin takes. Notes are sorted with the worst first. */
function leadNote(notes: readonly MarginNote[]): MarginNote | undefined {
  return notes.find(({ isSettled }) => !isSettled) ?? notes[0]
}

function contentRows(page: Page, item: Item, width: number): string[] {
  const { search, showsSource, folded } = page.state
  if (item.kind === "note") return noteRows(page, item.note, width)
  if (item.kind === "gap") return [dim(`⋯ ${count(item.count, "unchanged line")}`)]
  const fold = item.opens && folded.includes(item.opens.key) ? foldSummary(item.opens) : ""
  if (item.kind === "file") return [fileHeading(item.file, fold, width)]

  const key = `${width} ${showsSource} ${search} ${markedLines(page)}`
  const known = wrapped.get(item)
  const rows = known?.key === key ? known.rows : textRows(item, page, width)
  wrapped.set(item, { key, rows })
  if (!fold) return rows
  return [`${clip(rows[0] ?? "", width - Bun.stringWidth(fold) - 2)}  ${fold}`]
}

/** Returns the first and the last line of the selection, or the line below which a field is open. */
function markedLines({ state: { anchor, field }, item }: Page): [number, number] {
  if (!item || !(anchor || field?.purpose === "comment" || field?.purpose === "ask")) return [0, 0]
  const other = anchor?.line ?? item.line
  return [Math.min(item.line, other), Math.max(item.line, other)]
}

function standsAlone(page: Page, file: ReaderFile, line: number): boolean {
  const [from, to] = markedLines(page)
  if (file.changes || page.state.evidence || (line >= from && line <= to)) return true
  return page.material.notes.some((note) => line <= note.endLine && line >= (note.line ?? 0) && note.path === file.path)
}

function textRows(item: TextItem, page: Page, width: number): string[] {
  const { state } = page
  const { file, line, text, kind } = item
  const mark: Style = (styled) =>
    highlight(
      item.notes.reduce((own, note) => markQuote(own, item, note), styled),
      state.search,
      (match) => warning(inverse(match)),
    )
  if (file.isProse && kind === "line") {
    return state.showsSource
      ? wrap(mark(printable(text)), width)
      : markdownRows(file.text, line, { width, mark, standsAlone: (own) => standsAlone(page, file, own) })
  }
  if (!file.isProse && text.length > LONGEST_CODE_LINE)
    return wrap(mark(`${printable(text.slice(0, LONGEST_CODE_LINE))}…`), width)
  if (file.isProse || kind === "removed")
    return wrap(mark(changedText(text, item.counterpart, kind === "added")), width)
  return wrap(mark(paintTokens(tokensByPath(file.path)(file.text)[line - 1] ?? [])), width)
}

/** Underlines the words that a finding quotes, and strikes out a passage that is to be deleted or replaced. */
function markQuote(styled: string, { line, text }: TextItem, note: MarginNote): string {
  if (note.isSettled) return styled
  if (note.comment) return note.comment.kind === "remark" ? styled : strikethrough(styled)
  const quoted = note.quote.trim().split("\n")[line - (note.line ?? line)]?.trim() ?? ""
  // The bar in the margin already marks a whole line.
  return quoted === text.trim() ? styled : highlight(styled, quoted, underline)
}

function foldSummary({ line, endLine, notes }: Section): string {
  return joinWithDots([dim(`⋯ ${count(endLine - line, "line")}`), noteCount(notes)])
}

/** Counts the findings and comments that are not settled, in the colour of the worst. */
export function noteCount(notes: readonly MarginNote[]): string {
  const open = notes.filter(({ severity, isSettled }) => severity && !isSettled)
  const worst =
    open.find(({ severity }) => severity === "blocker") ?? open.find(({ severity }) => severity === "major") ?? open[0]
  return worst ? colourOf(worst)(`●${open.length}`) : ""
}

export function changeTally({ changes = [] }: ReaderFile): string {
  const added = changes.filter(({ sign }) => sign === "+").length
  return tallyText({ added, removed: changes.length - added })
}

function fileHeading(file: ReaderFile, fold: string, width: number): string {
  const about = joinWithDots([changeTally(file), dim(oneLine(file.remark ?? (file.text ? "" : "empty"))), fold])
  const name = bold(clipStart(oneLine(file.path), Math.max(width >> 1, width - Bun.stringWidth(about) - 2)))
  const heading = clip([name, about].filter(Boolean).join("  "), width)
  return `${heading} ${dim("━".repeat(Math.max(0, width - Bun.stringWidth(heading) - 1)))}`.trimEnd()
}
