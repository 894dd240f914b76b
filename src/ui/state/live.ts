import type { Usage } from "../../engine/schema/answer.ts"
import type { Activity } from "../../engine/schema/backend.ts"
import type { Update } from "../../engine/schema/session.ts"
import type { Task } from "../../engine/schema/steps.ts"

const KEPT_CHARACTERS = 6000
const KEPT_ENTRIES = 120

/** Not yet stripped of control sequences, since one may be split between two deltas. */
export interface Entry {
  kind: Exclude<Activity["kind"], "usage">
  text: string
}

export interface Pane {
  task: Task
  startedAt: number
  endedAt: number | null
  entries: Entry[]
  /** Of the request in flight, which the run has not counted yet. */
  usage: Usage | null
}

export type Panes = ReadonlyMap<string, Pane>

/** What streams, apart from the view so that a delta redraws only the panes and the header. */
export interface Live {
  panes: Panes
  now: number
}

export function isBusy(panes: Panes): boolean {
  return panes.values().some((pane) => pane.endedAt === null)
}

export function applyUpdate(panes: Map<string, Pane>, update: Update, now: number): void {
  const change = (key: string, patch: (pane: Pane) => Partial<Pane>): void => {
    const pane = panes.get(key)
    if (pane) panes.set(key, { ...pane, ...patch(pane) })
  }
  if (update.kind === "call-started") {
    panes.set(update.task.key, { task: update.task, startedAt: now, endedAt: null, entries: [], usage: null })
  } else if (update.kind === "call-ended") {
    change(update.key, () => ({ endedAt: now, usage: null }))
  } else if (update.kind === "activity") {
    const { activity } = update
    change(update.key, ({ entries }) =>
      activity.kind === "usage" ? { usage: activity.usage } : { entries: append(entries, activity) },
    )
  } else if (update.event.type === "spent") {
    change(update.event.key, () => ({ usage: null }))
  } else if (update.event.type === "round_started") {
    for (const [key, pane] of panes) if (pane.endedAt !== null) panes.delete(key)
  }
}

function append(entries: Entry[], activity: Exclude<Activity, { kind: "usage" }>): Entry[] {
  const last = entries.at(-1)
  const continues = "delta" in activity && last?.kind === activity.kind
  const text = "delta" in activity ? (continues ? last.text : "") + activity.delta : activity.line
  const earlier = continues ? entries.slice(0, -1) : entries.slice(-KEPT_ENTRIES)
  // Cut in large steps, so that the visible lines do not reflow with each delta.
  const kept = text.length > 2 * KEPT_CHARACTERS ? text.slice(-KEPT_CHARACTERS) : text
  return [...earlier, { kind: activity.kind, text: kept }]
}
