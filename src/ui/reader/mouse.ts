import { useRef } from "react"
import type { MouseHandlers } from "../mouse.ts"
import { placeOf } from "./items.ts"
import type { ReaderAction } from "./keys/binding.ts"
import { pressInReader } from "./keys/keymap.ts"
import { toSection } from "./keys/moving.ts"
import { outlineWindow } from "./outline.ts"
import { type Page, withState } from "./page.ts"
import type { ReaderState } from "./state.ts"
import { scrollBy, visibleRows } from "./viewport.ts"

export const WHEEL_ROWS = 3

type MouseAction = (page: Page, amount: number) => ReaderAction | string

/** Returns a panel's mouse handlers. They do nothing while the user is typing about the cursor's line. */
export function useMouseActions(
  page: Page,
  onChange: (change: Partial<ReaderState>) => void,
  onWheel: MouseAction,
  onClick: MouseAction,
): MouseHandlers {
  // Several steps of the wheel may arrive between two frames, and each must start where the last one ended.
  const latest = useRef(page)
  latest.current = page
  const handle = (act: MouseAction) => (amount: number) => {
    const action = latest.current.state.field ? "" : act(latest.current, amount)
    if (typeof action === "string" || !action.set) return
    const change = { follows: false, scroll: 0, ...action.set }
    latest.current = withState(latest.current, change)
    onChange(change)
  }
  return { onWheel: handle(onWheel), onClick: handle(onClick) }
}

export function wheelOverText(page: Page, by: number): ReaderAction {
  return { set: scrollBy(page, WHEEL_ROWS * by) }
}

/** Moves the cursor to the clicked row. A click on the cursor's own item opens or closes it. */
export function clickOnText(page: Page, row: number): ReaderAction {
  const rows = visibleRows(page)
  const index = rows[row]?.index ?? -1
  const item = page.items[index]
  if (!item) return {}
  if (index === page.index) return pressInReader(page, "enter")
  return { set: { focus: "text", cursor: placeOf(item), offset: rows.findIndex((own) => own.index === index) } }
}

export function clickOnOutline(page: Page, row: number): ReaderAction | string {
  const { height } = page.room
  return row < 0 || row >= height ? {} : toSection(page, page.sections[outlineWindow(page, height).top + row])
}
