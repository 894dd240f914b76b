import { SEVERITIES } from "../../../engine/schema/severity.ts"
import { editLine, type InputLine, lineText } from "../../state/line-editor.ts"
import type { Item } from "../items.ts"
import { noteIdOf } from "../material.ts"
import { type Page, withState } from "../page.ts"
import { matchesOf, nextAmong } from "../search.ts"
import type { ReaderField, ReaderState } from "../state.ts"
import { jumpTo, offsetOf } from "../viewport.ts"
import type { ReaderAction } from "./binding.ts"
import { jump } from "./moving.ts"

/** Returns the state after the field's text has changed. A search moves to its first match as it is typed. */
export function withText(page: Page, field: ReaderField, { before, after }: InputLine): Partial<ReaderState> {
  const typed = { field: { ...field, before, after } }
  if (field.purpose !== "search") return typed
  const searching = { ...typed, ...field.origin, search: before + after }
  const fromOrigin = withState(page, searching)
  const match = nextAmong(fromOrigin, matchesOf(fromOrigin), 0)
  return { ...searching, ...(match && jumpTo(fromOrigin, match)) }
}

/** Returns a key's action while a text field is open. */
export function typeInReader(page: Page, field: ReaderField, key: string): ReaderAction | string {
  if (key === "enter") return submit(page, field)
  if (key === "esc") return cancel(field)
  if (key === "ctrl-g" && field.purpose !== "search" && field.purpose !== "line") return { effect: "edit" }
  if ((key === "tab" || key === "shift-tab") && field.purpose === "comment") {
    const at = SEVERITIES.indexOf(field.comment.severity) + (key === "tab" ? 1 : -1)
    return { set: { field: { ...field, comment: { ...field.comment, severity: SEVERITIES.at(at) ?? "blocker" } } } }
  }
  return { set: withText(page, field, editLine(field, key)) }
}

function cancel(field: ReaderField): ReaderAction {
  if (field.purpose === "search") return { set: { field: null, search: "", ...field.origin } }
  const isDraft = field.purpose === "comment" && lineText(field).trim() !== ""
  return { set: { field: null, ...(isDraft && { draft: field }) } }
}

function submit(page: Page, field: ReaderField): ReaderAction | string {
  const text = lineText(field).trim()
  const closed = { field: null }
  /** Closes the field and puts the cursor on the note that it made, in the field's place on the screen. */
  const onNote = (tag: string): Partial<ReaderState> => {
    const { path = "", line = 0, kind } = page.item ?? {}
    return {
      ...closed,
      anchor: null,
      draft: null,
      follows: true,
      cursor: { path, line, tag },
      offset: offsetOf(page) + (kind === "note" ? 0 : 1),
    }
  }
  switch (field.purpose) {
    case "search":
      return text && matchesOf(page).length === 0
        ? { set: { ...closed, search: "" }, notice: `Nothing matches “${text}”.` }
        : { set: closed }
    case "line":
      return goToLine(page, text)
    case "reason":
      return { set: closed, done: `Rejected ${field.id}.`, ...(text && { send: { type: "note", id: field.id, text } }) }
    case "ask":
      return text
        ? { send: { type: "ask", topic: field.topic, question: text }, set: onNote(noteIdOf(field.topic)) }
        : "Write a question first."
    case "comment": {
      const { id, comment } = field
      if (!text && comment.kind !== "delete") return "Write something first, or cancel with esc."
      // A replacement keeps its indentation, since it is written into the file as it is.
      const written = comment.kind === "replace" ? lineText(field).replace(/\n+$/, "") : text
      if (comment.kind === "replace" && written === comment.quote) return "Change the text first, or cancel with esc."
      return {
        send: { type: "comment", id, comment: { ...comment, text: written } },
        set: onNote(id ?? page.material.nextId),
      }
    }
  }
}

function goToLine(page: Page, text: string): ReaderAction | string {
  if (!/^\d+$/.test(text)) return text ? "Type a line's number." : { set: { field: null } }
  const line = Math.max(1, Number(text))
  const find = ({ all }: Page): Item | undefined =>
    all.findLast((item) => item.path === page.item?.path && item.line <= line && item.kind !== "note")
  const nearest = find(page)
  const set = { field: null, ...(nearest?.kind === "gap" && { openGaps: [...page.state.openGaps, nearest.tag] }) }
  const opened = withState(page, set)
  const action = jump(opened, find(opened), "There is no text.")
  return typeof action === "string" ? action : { set: { ...set, ...action.set } }
}
