import type { Usage } from "../../engine/schema/answer.ts"
import type { Activity } from "../../engine/schema/backend.ts"
import type { Update } from "../../engine/schema/session.ts"
import type { Call } from "../../engine/schema/steps.ts"

const KEPT_CHARACTERS = 6000
const KEPT_ENTRIES = 120

/** A piece of an agent's output. Control sequences are removed only when it is drawn, since one may span two deltas. */
export interface OutputItem {
  kind: Exclude<Activity["kind"], "usage" | "tool-input">
  text: string
}

export interface Pane {
  call: Call
  label: string
  startedAt: number
  endedAt: number | null
  entries: OutputItem[]
  /** The JSON of its tool calls so far, from which an answer is shown while it is being written. */
  toolInput: string
  /** The usage of the request in flight, which the run's total does not include yet. */
  usage: Usage | null
}

export type Panes = ReadonlyMap<string, Pane>

/**
 * The state that changes while agents stream. It is kept outside `View`, so a delta redraws only the panes and header.
 */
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
    panes.set(update.call.key, {
      call: update.call,
      label: update.label,
      startedAt: now,
      endedAt: null,
      entries: [],
      toolInput: "",
      usage: null,
    })
  } else if (update.kind === "call-ended") {
    change(update.key, () => ({ endedAt: now, usage: null }))
  } else if (update.kind === "activity") {
    const { activity } = update
    change(update.key, ({ entries, toolInput }) => {
      if (activity.kind === "usage") return { usage: activity.usage }
      if (activity.kind === "tool-input") return { toolInput: toolInput + activity.delta }
      return { entries: append(entries, activity) }
    })
  } else if (update.event.type === "spent") {
    change(update.event.key, () => ({ usage: null }))
  } else if (update.event.type === "round_started") {
    for (const [key, pane] of panes) if (pane.endedAt !== null) panes.delete(key)
  }
}

function append(entries: OutputItem[], activity: Exclude<Activity, { kind: "usage" | "tool-input" }>): OutputItem[] {
  const last = entries.at(-1)
  const continues = "delta" in activity && last?.kind === activity.kind
  const text = "delta" in activity ? (continues ? last.text : "") + activity.delta : activity.line
  const replaces = continues || (activity.kind === "notice" && activity.replacesLast && last?.kind === "notice")
  const earlier = replaces ? entries.slice(0, -1) : entries.slice(-KEPT_ENTRIES)
  // Old text is dropped in large steps, so that the visible lines do not reflow with each delta.
  const kept = text.length > 2 * KEPT_CHARACTERS ? text.slice(-KEPT_CHARACTERS) : text
  return [...earlier, { kind: activity.kind, text: kept }]
}
