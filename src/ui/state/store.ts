import { createContext, useContext } from "react"
import { createStore, type StoreApi, useStore } from "zustand"
import type { RunEvent } from "../../engine/schema/events.ts"
import type { Session } from "../../engine/schema/session.ts"
import { follow, needOf } from "./follow.ts"
import { applyUpdate, isBusy, type Live, type Pane } from "./live.ts"
import { initialView, type View } from "./view.ts"

const BATCH_MS = 125
/** Left to itself, the collector now and then lets 100 MB of old frames pile up. */
const BATCHES_A_COLLECTION = 16
/** After these the user may look away, so the same need rings the bell again. */
const SETS_TO_WORK: RunEvent["type"][] = ["round_started", "fix_planned", "retried", "continued"]

export interface Store {
  session: Session
  view: StoreApi<View>
  live: StoreApi<Live>
}

export function createReviewStore(session: Session): Store {
  const start = initialView(session.run, session.backend)
  return {
    session,
    view: createStore(() => follow(start, session.run)),
    live: createStore<Live>(() => ({ panes: new Map(), now: Date.now() })),
  }
}

/** Keeps the store up with its session. The timer runs only while a call does, so an idle screen is never redrawn. */
export function connect({ session, view, live }: Store, onNeeded: () => void): () => void {
  const panes = new Map<string, Pane>(live.getState().panes)
  let timer: Timer | undefined
  let need: string | undefined
  let batches = 0

  function publishBatch(): void {
    publish()
    if (++batches % BATCHES_A_COLLECTION === 0) Bun.gc(false)
  }

  function publish(): void {
    clearTimeout(timer)
    timer = isBusy(panes) ? setTimeout(publishBatch, BATCH_MS) : undefined
    live.setState({ panes: new Map(panes), now: Date.now() })
    // A program tells of its login after the first frame.
    const { backend } = session
    if (!Bun.deepEquals(backend, view.getState().backend)) view.setState({ backend })
  }

  const unsubscribe = session.subscribe((update) => {
    applyUpdate(panes, update, Date.now())
    if (update.kind === "activity") return
    publish()
    if (update.kind !== "event") return
    view.setState((before) => follow({ ...before, backend: session.backend }, update.run))
    if (SETS_TO_WORK.includes(update.event.type)) need = undefined
    const next = needOf(view.getState()) ?? need
    if (next !== need) onNeeded()
    need = next
  })
  return () => {
    clearTimeout(timer)
    unsubscribe()
  }
}

export const StoreContext = createContext<Store | null>(null)

export function useReviewStore(): Store {
  const store = useContext(StoreContext)
  if (!store) throw new Error("A review's component is used outside <Review>.")
  return store
}

export function useView(): View {
  return useStore(useReviewStore().view)
}

export function useLive<T>(select: (live: Live) => T): T {
  return useStore(useReviewStore().live, select)
}
