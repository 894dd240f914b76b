import { agentsOf, chosenAgent } from "../state/agents.ts"
import type { Panes } from "../state/live.ts"
import { rowsOf, selectedRow } from "../state/rows.ts"
import { dueScreen, type FocusedPane, type Region, screenOf, shownRound, type View } from "../state/view.ts"
import { clamp } from "../text/layout.ts"
import type { Binding, KeyAction } from "./binding.ts"
import { OPEN_READER, READ_CHANGES } from "./read.ts"

const FAR = 1e7
const PAGE = 10
const DETAIL_STEP = 3
const FOCUS_ORDER: FocusedPane[] = ["findings", "detail", "source", "agents"]

function scroll(view: View, region: Region, by: number): KeyAction {
  return { set: { scroll: { ...view.scroll, [region]: (view.scroll[region] ?? 0) + by } } }
}

function step<T>(items: readonly T[], current: T | undefined, by: number): T | undefined {
  return items[clamp(items.indexOf(current as T) + by, 0, items.length - 1)]
}

function move(view: View, by: number, panes: Panes): KeyAction {
  const { prompt, focus } = view
  const screen = screenOf(view)
  const choose = (among: number): KeyAction => ({
    set: { choice: clamp(view.choice + by, 0, Math.max(0, among - 1)), scroll: {} },
  })
  if (view.overlay) return scroll(view, "overlay", by)
  if (screen === "approval" && prompt?.kind === "approval") return choose(prompt.proposal.edits.length)
  if (screen === "question" && prompt?.kind === "question") return choose(prompt.questions[0]?.options.length ?? 0)
  if (screen !== "triage") return scroll(view, "page", by)
  if (focus === "findings")
    return { set: { selectedId: step(rowsOf(view), selectedRow(view), by)?.id ?? null, scroll: {} } }
  if (focus !== "agents" || view.zoomed) return scroll(view, focus, by)
  const agents = agentsOf(view, panes)
  return { set: { agentKey: step(agents, chosenAgent(view, agents), by)?.key ?? null, scroll: {} } }
}

function detailRegion(view: View): Region {
  if (view.overlay) return "overlay"
  if (screenOf(view) !== "triage") return "page"
  return view.focus === "findings" ? "detail" : view.focus
}

function back(view: View): KeyAction {
  if (view.overlay) return { set: { overlay: null } }
  if (screenOf(view) !== "triage") return { set: { browsing: true, zoomed: false } }
  if (view.zoomed) return { set: { zoomed: false } }
  if (view.focus !== "findings") return { set: { focus: "findings" } }
  if (view.filter) return { set: { filter: "" } }
  return { set: { round: null, browsing: false } }
}

function backHint(view: View): string | undefined {
  if (view.overlay) return "close"
  if (screenOf(view) !== "triage") return "findings"
  if (view.zoomed || view.focus !== "findings") return "back"
  if (view.filter) return "clear filter"
  return view.round === null ? undefined : "newest round"
}

/** Returns the change to the view that shows the findings table, from any screen. */
function onTable(view: View): Partial<View> {
  return { browsing: dueScreen(view) !== "triage", overlay: null }
}

function switchRound(view: View, by: number): KeyAction | string {
  const round = shownRound(view) + by
  const newest = view.run.rounds.length
  if (round < 1 || round > newest) return by < 0 ? "This is the first round." : "This is the newest round."
  return { set: { ...onTable(view), round: round === newest ? null : round, selectedId: null, scroll: {} } }
}

function toggleOverlay(view: View, overlay: View["overlay"]): KeyAction {
  return { set: { overlay: view.overlay === overlay ? null : overlay, scroll: { ...view.scroll, overlay: 0 } } }
}

export const NAVIGATION: Binding[] = [
  {
    keys: ["j", "k", "down", "up"],
    shown: "j k ↓ ↑",
    help: "Move, or scroll the pane in focus",
    hint: { rank: 6, text: (view) => (screenOf(view) === "approval" ? "other edits" : undefined) },
    act: (view, key, panes) => move(view, key === "j" || key === "down" ? 1 : -1, panes),
  },
  {
    keys: ["pgdn", "pgup"],
    help: "The same, ten at a time",
    act: (view, key, panes) => move(view, key === "pgdn" ? PAGE : -PAGE, panes),
  },
  {
    keys: ["g", "G", "home", "end"],
    shown: "g G",
    help: "First, last",
    act: (view, key, panes) => move(view, key === "g" || key === "home" ? -FAR : FAR, panes),
  },
  {
    keys: ["J", "K"],
    help: "Scroll the detail or the diff",
    act: (view, key) => scroll(view, detailRegion(view), key === "J" ? DETAIL_STEP : -DETAIL_STEP),
  },
  {
    keys: ["tab", "shift-tab"],
    shown: "tab",
    screens: ["triage"],
    help: "Next pane; with shift, the one before",
    hint: { rank: 8, text: "pane" },
    act: (view, key) => {
      const at = FOCUS_ORDER.indexOf(view.focus) + (key === "tab" ? 1 : -1)
      return { set: { focus: FOCUS_ORDER.at(at % FOCUS_ORDER.length) } }
    },
  },
  {
    keys: ["enter"],
    screens: ["triage", "approval"],
    help: "Zoom in or out; it never applies anything",
    hint: { rank: 4, text: (view) => (view.zoomed ? undefined : "zoom") },
    act: (view) => ({ set: { zoomed: !view.zoomed } }),
  },
  { keys: ["esc"], help: "Back, or from any screen to the findings", hint: { rank: 3, text: backHint }, act: back },
  {
    keys: ["/"],
    help: "Filter by words, severity, reviewer, state or basis",
    hint: { rank: 9, text: (view) => (screenOf(view) === "triage" ? "filter" : undefined) },
    act: (view) => ({
      set: {
        ...onTable(view),
        zoomed: false,
        focus: "findings",
        input: { purpose: "filter", before: view.filter, after: "" },
      },
    }),
  },
  { keys: ["[", "]"], help: "Earlier round, later round", act: (view, key) => switchRound(view, key === "[" ? -1 : 1) },
  OPEN_READER,
  READ_CHANGES,
  { keys: ["i"], help: "About this run: depth, model, tokens, rounds", act: (view) => toggleOverlay(view, "info") },
  {
    keys: ["M"],
    help: "Leave the mouse to the terminal, to select text, or take it back",
    act: () => ({ effect: "toggle-mouse" }),
  },
  {
    keys: ["?"],
    help: "All keys",
    hint: { rank: 1, text: (view) => (view.overlay === "help" ? undefined : "keys") },
    act: (view) => toggleOverlay(view, "help"),
  },
  {
    keys: ["q"],
    help: "Quit; the run can be resumed",
    hint: { rank: 2, text: "quit" },
    act: () => ({ effect: "quit" }),
  },
]
