import { createContext, useContext } from "react"
import { createStore, type StoreApi, useStore } from "zustand"
import type { RunEvent } from "../../engine/schema/events.ts"
import type { Session } from "../../engine/schema/session.ts"
import { applyUpdate, isBusy, type Live, type Pane } from "./live.ts"
import { attentionKey, updateView } from "./update-view.ts"
import { initialView, type View } from "./view.ts"

const BATCH_MS = 125
/** The events that put the run back to work. The user may then look away, so the same prompt rings the bell again. */
const RESUMING_EVENTS: RunEvent["type"][] = ["round_started", "fix_planned", "retried", "continued"]

export interface ReviewStore {
  session: Session
  view: StoreApi<View>
  live: StoreApi<Live>
}

export function createReviewStore(session: Session): ReviewStore {
  const start = initialView(session)
  return {
    session,
    view: createStore(() => updateView(start, session.run)),
    live: createStore<Live>(() => ({ panes: new Map(), now: Date.now() })),
  }
}

/**
 * Keeps the store in step with its session, and calls `onNeeded` when the run needs the user. The redraw timer runs
 * only during a call, so an idle screen is never redrawn. Returns a function that unsubscribes.
 */
export function subscribeToSession({ session, view, live }: ReviewStore, onNeeded: () => void): () => void {
  const panes = new Map<string, Pane>(live.getState().panes)
  let timer: Timer | undefined
  let need: string | undefined

  function publish(): void {
    clearTimeout(timer)
    timer = isBusy(panes) ? setTimeout(publish, BATCH_MS) : undefined
    live.setState({ panes: new Map(panes), now: Date.now() })
    // The back end's details can change: `claude` and `codex` report their login only after the first frame.
    const { backend } = session
    if (!Bun.deepEquals(backend, view.getState().backend)) view.setState({ backend })
  }

  const unsubscribe = session.subscribe((update) => {
    applyUpdate(panes, update, Date.now())
    if (update.kind === "activity") return
    publish()
    if (update.kind !== "event") return
    view.setState((before) => updateView({ ...before, backend: session.backend }, update.run))
    if (RESUMING_EVENTS.includes(update.event.type)) need = undefined
    const next = attentionKey(view.getState()) ?? need
    if (next !== need) onNeeded()
    need = next
  })
  return () => {
    clearTimeout(timer)
    unsubscribe()
  }
}

/** Clears what the last key or click reported. */
export const NO_FEEDBACK = { notice: null, confirmation: null, justDecided: null } satisfies Partial<View>

/** Changes the view for a click or a step of the wheel, unless the user is typing about what is selected now. */
export function point({ view }: ReviewStore, change: Partial<View>): void {
  if (!view.getState().input) view.setState({ ...NO_FEEDBACK, ...change })
}

export const StoreContext = createContext<ReviewStore | null>(null)

export function useReviewStore(): ReviewStore {
  const store = useContext(StoreContext)
  if (!store) throw new Error("A review's component is used outside <ReviewApp>.")
  return store
}

export function useView(): View {
  return useStore(useReviewStore().view)
}

export function useLive<T>(select: (live: Live) => T): T {
  return useStore(useReviewStore().live, select)
}
