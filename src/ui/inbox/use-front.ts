import { useInput, usePaste } from "ink"
import { type RefObject, useRef, useState } from "react"
import { createStore, useStore } from "zustand"
import type { QueueEntry, RequestQueue } from "../../integrations/inbox/queue.ts"
import { decodeKeys } from "../keys/decode.ts"
import type { Exit, Gate } from "../keys/use-keys.ts"
import { insert } from "../state/line-editor.ts"
import { clamp } from "../text/layout.ts"
import { bindingOf, NEW_PAGE, type Page, pressOnPage } from "./keys.ts"
import type { Extent } from "./request-page.tsx"
import { useSettled } from "./use-settled.ts"

interface Front {
  current: QueueEntry | undefined
  page: Page
  showsReview: boolean
  gate: Gate
  extent: RefObject<Extent>
}

export function keyOf({ conversation: { id, request } }: QueueEntry): string {
  return `${id}/${request.turn}`
}

/** Which request is in front, and all of the inbox's own keys. A request behind keeps its place and its half-written note. */
export function useFront(queue: RequestQueue, entries: QueueEntry[], onExit: (exit: Exit) => void): Front {
  const [chosen, choose] = useState<string>()
  const current =
    entries.find(({ conversation }) => conversation.id === chosen) ??
    entries.find(({ asks, session }) => asks || session) ??
    entries[0]
  // Once shown, a request stays in front until it ends, whatever else arrives.
  if (current?.conversation.id !== chosen) choose(current?.conversation.id)

  const name = current ? keyOf(current) : ""
  const [pages] = useState(() => createStore<Record<string, Page>>(() => ({})))
  const page = useStore(pages, (all) => all[name] ?? NEW_PAGE)
  // Several keys may come between two frames.
  const pageNow = (): Page => pages.getState()[name] ?? NEW_PAGE
  const change = (set?: Partial<Page>): void => pages.setState({ [name]: { ...pageNow(), notice: null, ...set } })
  const isReviewShown = ({ reads }: Page): boolean => current?.session !== undefined && !reads
  const gate = useSettled([name, current?.conversation.request.stage, current?.asks, !current?.session].join())
  const extent = useRef<Extent>({ room: 1, lastTop: 0 })

  function actionOf(key: string): ReturnType<typeof pressOnPage> {
    const now = pageNow()
    if (!current) {
      gate.noteStrayKey()
      return bindingOf(key)?.act(now, key, 0) ?? {}
    }
    if (!bindingOf(key)?.isGlobal && (isReviewShown(now) || !gate.admits())) return {}
    const { room, lastTop } = extent.current
    const top = isReviewShown(now) ? now.top : clamp(now.top, 0, lastTop)
    return pressOnPage(current, { ...now, top }, key, room)
  }
  useInput((input, modifiers) => {
    for (const key of decodeKeys(input, modifiers)) {
      if (key === "ctrl-c") return onExit("interrupted")
      const { set, move, effect } = actionOf(key)
      if (effect === "quit") return onExit("quit")
      if (!current) continue
      if (effect === "next") return choose(entries[(entries.indexOf(current) + 1) % entries.length]?.conversation.id)
      if (!move || queue.move(current.conversation, move)) change(set)
    }
  })
  usePaste((text) => {
    const { input } = pageNow()
    if (input && !isReviewShown(pageNow())) change({ input: { ...input, ...insert(input, text) } })
  })
  return { current, page, showsReview: isReviewShown(page), gate, extent }
}
