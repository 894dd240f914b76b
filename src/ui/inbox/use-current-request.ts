import { useApp, useInput, usePaste, useStdin } from "ink"
import { type RefObject, useCallback, useRef, useState } from "react"
import { createStore, useStore } from "zustand"
import type { QueueEntry, RequestQueue } from "../../integrations/inbox/queue.ts"
import { editText } from "../editor.ts"
import { Keyboard } from "../keyboard.ts"
import { decodeKeys } from "../keys/decode.ts"
import type { Exit, KeyGuard } from "../keys/use-keys.ts"
import { mouseMessage } from "../mouse.ts"
import type { ReaderState } from "../reader/state.ts"
import { clamp } from "../text/layout.ts"
import { bindingOf, type InboxAction, NEW_PAGE, type PageState } from "./keys.ts"
import { pasteOnPage, pressOnPage } from "./press.ts"
import type { ScrollExtent } from "./request-page.tsx"
import { useKeyGuard } from "./use-key-guard.ts"

interface CurrentRequest {
  current: QueueEntry | undefined
  page: PageState
  showsReview: boolean
  keyGuard: KeyGuard
  extent: RefObject<ScrollExtent>
  changeReader(change: Partial<ReaderState>): void
}

export function requestKey({ conversation: { id, request } }: QueueEntry): string {
  return `${id}/${request.turn}`
}

/**
 * Tracks which request is shown, and handles the inbox's own keys. A request in the background keeps its scroll
 * position and any half-written note.
 */
export function useCurrentRequest(
  queue: RequestQueue,
  entries: QueueEntry[],
  onExit: (exit: Exit) => void,
): CurrentRequest {
  const [chosen, choose] = useState<string>()
  const current =
    entries.find(({ conversation }) => conversation.id === chosen) ??
    entries.find(({ asks, session }) => asks || session) ??
    entries[0]
  // Once shown, a request stays on the screen until it ends, even if others arrive.
  if (current?.conversation.id !== chosen) choose(current?.conversation.id)

  const name = current ? requestKey(current) : ""
  const [pages] = useState(() => createStore<Record<string, PageState>>(() => ({})))
  const page = useStore(pages, (all) => all[name] ?? NEW_PAGE)
  // Reads the store and not the rendered `page`, since several keys may arrive between two frames.
  const pageNow = (): PageState => pages.getState()[name] ?? NEW_PAGE
  const change = (set?: Partial<PageState>): void =>
    pages.setState({ [name]: { ...pageNow(), notice: null, done: null, ...set } })
  const isReviewShown = ({ reads }: PageState): boolean => current?.session !== undefined && !reads
  const keyGuard = useKeyGuard([name, current?.conversation.request.stage, current?.asks, !current?.session].join())
  const extent = useRef<ScrollExtent>({ room: 1, lastTop: 0 })

  const { stdin } = useStdin()
  const { suspendTerminal } = useApp()
  const changeReader = useCallback(
    (set: Partial<ReaderState>) =>
      pages.setState(({ [name]: now = NEW_PAGE }) => ({ [name]: { ...now, reader: { ...now.reader, ...set } } })),
    [pages, name],
  )

  /** Opens the user's editor on the text that is being typed. */
  async function edit(): Promise<void> {
    const { input, reader } = pageNow()
    const field = input ?? reader.field
    if (!field) return
    const { line, notice } = await editText(field)
    if (input) change({ input: { ...input, ...line }, notice })
    else if (reader.field) change({ reader: { ...reader, field: { ...reader.field, ...line } }, notice })
  }

  function actionOf(key: string): InboxAction {
    const now = pageNow()
    if (!current) {
      keyGuard.noteStrayKey()
      return key === "q" ? { effect: "quit" } : {}
    }
    if (!bindingOf(key)?.isGlobal && (isReviewShown(now) || !keyGuard.admits())) return {}
    const { room, lastTop } = extent.current
    const top = isReviewShown(now) ? now.top : clamp(now.top, 0, lastTop)
    return pressOnPage(
      queue.state.entries.find((entry) => requestKey(entry) === name) ?? current,
      { ...now, top },
      key,
      room,
    )
  }
  useInput((input, modifiers) => {
    for (const key of decodeKeys(input, modifiers)) {
      if (key === "ctrl-c") return onExit("interrupted")
      const { set, move, effect } = actionOf(key)
      if (effect === "quit") return onExit("quit")
      if (!current) continue
      if (effect === "next") return choose(entries[(entries.indexOf(current) + 1) % entries.length]?.conversation.id)
      if (!move || queue.move(current.conversation, move)) change(set)
      if (effect === "toggle-mouse" && stdin instanceof Keyboard) change({ done: mouseMessage(stdin.toggleMouse()) })
      if (effect === "edit") return void suspendTerminal(edit)
    }
  })
  usePaste((text) => {
    if (current && !isReviewShown(pageNow())) change(pasteOnPage(current, pageNow(), text).set)
  })
  return { current, page, showsReview: isReviewShown(page), keyGuard, extent, changeReader }
}
