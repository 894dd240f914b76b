import { resolve } from "node:path"
import { type ReactElement, useCallback } from "react"
import { KEY_GUARD_HINT } from "../components/footer.tsx"
import { editText, runEditor } from "../editor.ts"
import type { KeyAction } from "../keys/binding.ts"
import type { Panes } from "../state/live.ts"
import { rowsOf } from "../state/rows.ts"
import { type ReviewStore, useLive, useReviewStore, useView } from "../state/store.ts"
import { attentionKey } from "../state/update-view.ts"
import { dueScreen, type Screen, shownRound, type View } from "../state/view.ts"
import type { Size } from "../text/layout.ts"
import { dim } from "../text/style.ts"
import { statusLine } from "./hints.ts"
import type { ReaderAction } from "./keys/binding.ts"
import { noteAt, type Page, pageOf } from "./page.ts"
import { Reader } from "./reader.tsx"
import { materialOfRun } from "./run-material.ts"
import type { ReaderState } from "./state.ts"

// The reader as a screen of a review.

const ALERTS: Partial<Record<Screen, string>> = {
  approval: "A fix waits for your approval",
  question: "A question waits for you",
  permit: "A command waits for your permission",
  pause: "The run is paused",
  result: "The review is over",
  triage: "The reviewers have finished",
}

function pageIn({ session }: ReviewStore, view: View, panes?: Panes): Page {
  return pageOf(materialOfRun(session, view.run, shownRound(view)), view.reader, panes)
}

/** Runs one of the reader's handlers, and turns its result into an action of the review. */
export function inReader(store: ReviewStore, handle: (page: Page) => ReaderAction): KeyAction {
  const view = store.view.getState()
  const page = pageIn(store, view, store.live.getState().panes)
  const { set, send, notice = null, done = null, effect, copy } = handle(page)
  const reader = { ...view.reader, ...set }
  if (effect !== "close") return { send, effect, copy, set: { reader, notice, confirmation: done } }
  // The table's cursor follows the reader's, so that the user can go on with the same finding.
  const selectedId = rowsOf(view).find(({ id }) => id === noteAt(page)?.id)?.id ?? view.selectedId
  return { set: { reader, reading: null, selectedId, leftReaderAt: selectedId, scroll: {} } }
}

/** Opens the user's editor on the text that is being typed, or else on the line under the cursor. */
export async function editInReader(store: ReviewStore): Promise<void> {
  const view = store.view.getState()
  const { field } = view.reader
  if (field) {
    const { line, notice } = await editText(
      field,
      field.purpose === "comment" && field.comment.kind === "replace" ? field.comment.path : undefined,
    )
    return store.view.setState(({ reader }) => ({ reader: { ...reader, field: { ...field, ...line } }, notice }))
  }
  const { item } = pageIn(store, view)
  // A model may have chosen this path, so it is opened only if the review could read it.
  const location = item?.file.text && { file: resolve(view.run.root, item.path), line: Math.max(1, item.line) }
  store.view.setState({ notice: location ? ((await runEditor(location)) ?? null) : "There is no text to edit here." })
  store.session.refresh()
}

export function ReaderScreen({ isSettled = true, ...size }: Size & { isSettled?: boolean }): ReactElement {
  const store = useReviewStore()
  const view = useView()
  const isAnswering = view.run.inquiries.length > 0
  const panes = useLive((live) => (isAnswering ? live.panes : undefined))
  const change = useCallback(
    (set: Partial<ReaderState>) => store.view.setState(({ reader }) => ({ reader: { ...reader, ...set } })),
    [store],
  )
  const need = attentionKey(view)
  // The user's own comment also reopens triage. That needs an alert only if the reviewers were still at work.
  const isNews = need !== undefined && need !== view.reading?.need && !(view.reading?.need && need.startsWith("triage"))
  const alert = need === "failed" ? "An agent has failed" : ALERTS[dueScreen(view)]
  return (
    <Reader
      page={pageIn(store, { ...view, reader: { ...view.reader, size } }, panes)}
      onChange={change}
      alert={isNews ? `${alert}: press p` : undefined}
      message={isSettled ? statusLine(view.notice, view.confirmation) : dim(KEY_GUARD_HINT)}
    />
  )
}
