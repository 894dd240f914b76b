import { promptOf } from "../../engine/rules/next-steps.ts"
import { isFinished } from "../../engine/rules/outcome.ts"
import type { BackendInfo } from "../../engine/schema/backend.ts"
import type { Severity } from "../../engine/schema/severity.ts"
import type { Run } from "../../engine/schema/state.ts"
import type { Prompt } from "../../engine/schema/steps.ts"
import { lastRound } from "../../engine/state/select.ts"
import { awaitsTier } from "../../engine/state/tiers.ts"
import type { Line } from "./line-editor.ts"

export const SCREENS = [
  "triage",
  "making",
  "permit",
  "approval",
  "question",
  "pause",
  "result",
  "help",
  "info",
] as const
export type Screen = (typeof SCREENS)[number]
export type Focus = "findings" | "detail" | "source" | "agents"
export type Region = Exclude<Focus, "findings"> | "page" | "overlay"

export type Input = Line &
  (
    | { purpose: "filter" | "send-back" }
    | { purpose: "note"; id: string }
    | { purpose: "add"; severity: Severity }
    | { purpose: "reply"; question: string }
  )

/** What is on the screen, apart from what streams. */
export interface View {
  run: Run
  prompt: Prompt | undefined
  backend: BackendInfo | undefined
  overlay: "help" | "info" | null
  /** The user has left the run's own screen for the table. */
  browsing: boolean
  /** Null follows the newest round. */
  round: number | null
  selectedId: string | null
  /** The user has pressed a key on this round's table, so the selection is theirs. */
  touched: boolean
  filter: string
  focus: Focus
  zoomed: boolean
  /** Rows away from where each region starts out. */
  scroll: Partial<Record<Region, number>>
  agentKey: string | null
  /** The edit or the answer under the cursor. */
  choice: number
  excludedEdits: string[]
  input: Input | null
  notice: string | null
}

export function initialView(run: Run, backend: BackendInfo | undefined): View {
  return {
    run,
    prompt: promptOf(run),
    backend,
    overlay: null,
    browsing: false,
    round: null,
    selectedId: null,
    touched: false,
    filter: "",
    focus: "findings",
    zoomed: false,
    scroll: {},
    agentKey: null,
    choice: 0,
    excludedEdits: [],
    input: null,
    notice: null,
  }
}

/** The screen that the run itself calls for. */
export function dueScreen({ run, prompt }: Pick<View, "run" | "prompt">): Screen {
  if (run.permits.length > 0) return "permit"
  if (prompt && prompt.kind !== "failed") return prompt.kind
  if (!prompt && isFinished(run)) return "result"
  return run.authoring || awaitsTier(run) ? "making" : "triage"
}

/** The user has closed triage, and the run is working towards what follows. */
export function isGoingOn({ run, prompt }: View): boolean {
  return !prompt && !isFinished(run) && lastRound(run)?.triage === "closed"
}

export function screenOf(view: View): Screen {
  return view.overlay ?? (view.browsing ? "triage" : dueScreen(view))
}

export function shownRound(view: View): number {
  return view.round ?? view.run.rounds.length
}
