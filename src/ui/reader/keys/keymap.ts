import { latinKey, layoutNotice } from "../../keys/layouts.ts"
import { insert } from "../../state/line-editor.ts"
import type { Page } from "../page.ts"
import type { ReaderAction, ReaderBinding } from "./binding.ts"
import { MARKING } from "./marking.ts"
import { bySections, MOVING } from "./moving.ts"
import { SHOWING } from "./showing.ts"
import { typeInReader, withText } from "./typing.ts"

/** The reader's keys. Key handling, the footer, the list of keys and docs/keys.md all come from this table. */
export const READER_KEYS: ReaderBinding[] = [...MARKING, ...MOVING, ...SHOWING]

const FAR = 1e7
const LIST_MOVES: Record<string, number> = {
  j: 1,
  down: 1,
  k: -1,
  up: -1,
  space: 10,
  pgdn: 10,
  b: -10,
  pgup: -10,
  G: FAR,
  end: FAR,
  g: -FAR,
  home: -FAR,
}

function readerBindingOf(key: string): ReaderBinding | undefined {
  return READER_KEYS.find(({ keys }) => keys.includes(key))
}

export function pressInReader(page: Page, key: string): ReaderAction {
  const action = actionOf(page, page.state.field ? key : latinKey(key))
  if (typeof action === "string") return { notice: action }
  const hasMoved = action.set?.cursor !== undefined
  return hasMoved ? { ...action, set: { follows: false, scroll: 0, ...action.set } } : action
}

function actionOf(page: Page, key: string): ReaderAction | string {
  const { field, focus, scroll } = page.state
  if (field) return typeInReader(page, field, key)
  if (focus === "text" || key === "q") return readerBindingOf(key)?.act(page, key) ?? layoutNotice(key) ?? {}
  const by = LIST_MOVES[key]
  if (by) return focus === "outline" ? bySections(page, by) : { set: { scroll: Math.max(0, scroll + by) } }
  const closes = ["esc", "enter", focus === "outline" ? "o" : "?"].includes(key)
  return closes ? { set: { focus: "text", scroll: 0 } } : "Go back to the text with esc first."
}

/** Inserts pasted text into the open text field. Without one it is ignored, so that it never acts as key presses. */
export function pasteInReader(page: Page, text: string): ReaderAction {
  const { field } = page.state
  return field ? { set: withText(page, field, insert(field, text)) } : { notice: "Pasted text is ignored here." }
}
