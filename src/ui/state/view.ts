import { promptOf } from "../../engine/rules/next-steps.ts"
import { isFinished } from "../../engine/rules/outcome.ts"
import type { BackendInfo } from "../../engine/schema/backend.ts"
import type { Edit } from "../../engine/schema/events.ts"
import type { Topic } from "../../engine/schema/inquiry.ts"
import type { Session } from "../../engine/schema/session.ts"
import type { Severity } from "../../engine/schema/severity.ts"
import type { Run } from "../../engine/schema/state.ts"
import type { Prompt } from "../../engine/schema/steps.ts"
import { lastRound } from "../../engine/state/select.ts"
import { awaitsTier } from "../../engine/state/tiers.ts"
import { NEW_READER, type ReaderState } from "../reader/state.ts"
import type { InputLine } from "./line-editor.ts"
import { NO_RANKS, type Ranks } from "./order.ts"

export const SCREENS = [
  "triage",
  "making",
  "permit",
  "approval",
  "question",
  "pause",
  "result",
  "reader",
  "help",
  "info",
  "post",
] as const
export type Screen = (typeof SCREENS)[number]
export type FocusedPane = "findings" | "detail" | "source" | "agents"
export type Region = Exclude<FocusedPane, "findings"> | "page" | "overlay"

export type TextField = InputLine &
  (
    | { purpose: "filter" | "send-back" }
    | { purpose: "note" | "reason"; id: string; returnTo: string }
    | { purpose: "amend"; edit: Edit }
    | { purpose: "add"; severity: Severity }
    | { purpose: "ask"; topic: Topic }
    | { purpose: "reply"; question: string }
  )

/** The state of the screen, apart from the agents' streamed output (see `Live`). */
export interface View {
  run: Run
  prompt: Prompt | undefined
  backend: BackendInfo | undefined
  /** Set if a stored run is only being looked at. */
  whyReadOnly: string | undefined
  /**
   * Set while the reader is open. `need` is what the run was waiting for when it opened, so that only a new prompt
   * raises an alert.
   */
  reading: { need: string | undefined } | null
  reader: ReaderState
  /** The finding that was selected when the user last left the reader. */
  leftReaderAt: string | null
  overlay: "help" | "info" | "post" | null
  /** How far the posting of a pull request's review has come. */
  posting: "idle" | "previewed" | "sending"
  /** Whether the user has switched to the findings table from the screen that the run calls for. */
  browsing: boolean
  /** The round that is shown. Null means the newest. */
  round: number | null
  /** The order of the newest round's rows. It is empty while reviewers are still reporting. */
  ranks: Ranks
  selectedId: string | null
  /** Whether the user has pressed a key on this round's table. If so, the selection no longer moves by itself. */
  touched: boolean
  /** What the user last asked about. That finding's detail opens at the question, so that the answer is in sight. */
  asked: Topic | null
  filter: string
  focus: FocusedPane
  zoomed: boolean
  /** How many rows each region is scrolled from its starting position. */
  scroll: Partial<Record<Region, number>>
  agentKey: string | null
  /** The index of the edit or the answer under the cursor. */
  choice: number
  excludedEdits: string[]
  input: TextField | null
  /** Whether long scripts and their output are shown whole. */
  unfolded: boolean
  /** Why the last key did nothing, or what went wrong. */
  notice: string | null
  /** What the last key did. */
  confirmation: string | null
  /** The finding that the last key decided. The note key still applies to it, although the cursor has moved on. */
  justDecided: string | null
}

export function initialView({ run, backend, whyReadOnly }: Session): View {
  return {
    run,
    prompt: promptOf(run),
    backend,
    whyReadOnly,
    overlay: null,
    reading: null,
    reader: NEW_READER,
    leftReaderAt: null,
    posting: "idle",
    browsing: false,
    round: null,
    ranks: NO_RANKS,
    selectedId: null,
    touched: false,
    asked: null,
    filter: "",
    focus: "findings",
    zoomed: false,
    scroll: {},
    agentKey: null,
    choice: 0,
    excludedEdits: [],
    input: null,
    unfolded: false,
    notice: null,
    confirmation: null,
    justDecided: null,
  }
}

/** Returns the screen that the run's state calls for, whatever the user has opened over it. */
export function dueScreen({ run, prompt }: Pick<View, "run" | "prompt">): Screen {
  if (run.permits.length > 0) return "permit"
  if (prompt && prompt.kind !== "failed") return prompt.kind
  if (!prompt && isFinished(run)) return "result"
  return run.authoring || awaitsTier(run) ? "making" : "triage"
}

/** Whether triage is closed and the run is working on its next step. */
export function isPastTriage({ run, prompt }: View): boolean {
  return !prompt && !isFinished(run) && lastRound(run)?.triage === "closed"
}

export function screenOf(view: View): Screen {
  if (view.reading) return "reader"
  return view.overlay ?? (view.browsing ? "triage" : dueScreen(view))
}

export function shownRound(view: View): number {
  return view.round ?? view.run.rounds.length
}
