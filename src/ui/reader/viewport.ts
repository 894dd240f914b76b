import { clamp } from "../text/layout.ts"
import { heightOf, itemRows } from "./item-rows.ts"
import { type Item, indexOfPlace, placeOf, sectionsOver } from "./items.ts"
import { type Page, withState } from "./page.ts"
import type { Position, ReaderState } from "./state.ts"

// Only the items around the cursor are ever wrapped, so a key costs the same in a long plan as in a short one.

/** How many rows stay visible beyond the cursor as it moves. */
const MARGIN = 3

/** Counts the rows of the items from `from` on, in direction `step`, and stops once there are `enough`. */
function rowsFrom(page: Page, from: number, step: 1 | -1, enough: number): number {
  let rows = 0
  for (let at = from; rows < enough && page.items[at]; at += step) rows += heightOf(page, at)
  return rows
}

/** Corrects an offset so that the screen shows as much of the item as it can, and has no needless blank rows. */
function fittedOffset(page: Page, index: number, wanted: number): number {
  const { height } = page.room
  const spare = height - heightOf(page, index)
  const inSight = clamp(wanted, Math.min(0, spare), Math.max(0, spare))
  const filled = Math.max(inSight, height - rowsFrom(page, index, 1, height - inSight))
  return Math.min(filled, rowsFrom(page, index - 1, -1, filled))
}

export function offsetOf(page: Page): number {
  const { offset, follows, field } = page.state
  const showsEnd = follows || (field !== null && field.purpose !== "search" && field.purpose !== "line")
  return fittedOffset(
    page,
    page.index,
    showsEnd ? Math.min(offset, page.room.height - heightOf(page, page.index)) : offset,
  )
}

/** Returns the indexes of the first and the last selected item. */
export function selectedRange({ state, items, index }: Page): [number, number] {
  const other = state.anchor ? indexOfPlace(items, state.anchor) : index
  return [Math.min(index, other), Math.max(index, other)]
}

/** Returns the rows on the screen, each with the index of its item. */
export function visibleRows(page: Page): { text: string; index: number }[] {
  const [from, to] = page.state.anchor ? selectedRange(page) : [0, -1]
  let [first, top] = [page.index, offsetOf(page)]
  while (top > 0 && first > 0) top -= heightOf(page, --first)
  const rows: { text: string; index: number }[] = []
  for (let index = first; rows.length < page.room.height && index < page.items.length; index++) {
    const own = itemRows(page, index, index >= from && index <= to)
    const skipped = index === first ? -top : 0
    rows.push(...own.slice(skipped, skipped + page.room.height - rows.length).map((text) => ({ text, index })))
  }
  return rows
}

function positionAt(page: Page, index: number, offset: number): Position {
  const item = page.items[index]
  return { cursor: item ? placeOf(item) : null, offset: fittedOffset(page, index, offset) }
}

/** Moves the cursor to the next or the previous item. An item that is taller than the screen is scrolled through. */
export function step(page: Page, by: 1 | -1): Position {
  const { index, items, room } = page
  const offset = offsetOf(page)
  const own = heightOf(page, index)
  const isCutOff = by === 1 ? offset + own > room.height : offset < 0
  if (isCutOff || !items[index + by]) return positionAt(page, index, offset - by * MARGIN)
  const next = heightOf(page, index + by)
  const wanted = by === 1 ? offset + own : offset - next
  const margin = clamp((room.height - next) >> 1, 0, MARGIN)
  if (next > room.height) return positionAt(page, index + by, wanted)
  return positionAt(page, index + by, clamp(wanted, margin, room.height - next - margin))
}

/** Scrolls by a number of rows. The cursor moves only if it would leave the screen, or at the end of the text. */
export function scrollBy(page: Page, rows: number): Position {
  const { items, room } = page
  const before = offsetOf(page)
  const hidden =
    rows > 0
      ? rowsFrom(page, page.index, 1, room.height - before + rows) + before - room.height
      : rowsFrom(page, page.index - 1, -1, before - rows) - before
  if (hidden <= 0) return positionAt(page, rows > 0 ? items.length - 1 : 0, rows > 0 ? room.height : 0)

  let [index, offset] = [page.index, before - clamp(rows, -hidden, hidden)]
  const isAbove = (): boolean => offset < Math.min(0, room.height - heightOf(page, index))
  const isBelow = (): boolean => offset > Math.max(0, room.height - heightOf(page, index))
  if (rows > 0) while (isAbove() && items[index + 1]) offset += heightOf(page, index++)
  else while (isBelow() && index > 0) offset -= heightOf(page, --index)
  return positionAt(page, index, offset)
}

/** Moves the cursor to an item and unfolds the sections around it. The text scrolls only if the item is off screen. */
export function jumpTo(page: Page, item: Item, offset?: number): Partial<ReaderState> {
  const over = new Set(sectionsOver(item).map(({ key }) => key))
  const cursor = placeOf(item)
  const { folded } = page.state
  const unfolded = folded.some((key) => over.has(key)) ? { folded: folded.filter((key) => !over.has(key)) } : {}
  const after = withState(page, { ...unfolded, cursor })
  const row = visibleRows(page).findIndex(({ index }) => page.items[index] === item)
  const isInSight = row > 0 && row < page.room.height - MARGIN
  const third = Math.floor(page.room.height / 3)
  return { ...unfolded, ...positionAt(after, after.index, offset ?? (isInSight ? row : third)) }
}
