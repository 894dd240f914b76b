import { promptOf } from "../../engine/rules/next-steps.ts"
import type { Run } from "../../engine/schema/state.ts"
import { isReviewed, lastRound } from "../../engine/state/select.ts"
import { NO_RANKS, updateRanks } from "./order.ts"
import { keepSelection } from "./rows.ts"
import { dueScreen, type View } from "./view.ts"

/** Updates the view for a new state of the run. A new round or prompt resets what the user had set for the last one. */
export function updateView(before: View, run: Run): View {
  const view = { ...before, run, prompt: promptOf(run) }
  if (run.rounds.length !== before.run.rounds.length) {
    Object.assign(view, {
      round: null,
      touched: false,
      filter: "",
      focus: "findings",
      zoomed: false,
      agentKey: null,
      ranks: NO_RANKS,
    })
  }
  view.ranks = updateRanks(view.ranks, run)
  if (promptKey(view) !== promptKey(before)) {
    Object.assign(view, {
      browsing: false,
      zoomed: false,
      choice: 0,
      excludedEdits: [],
      scroll: {},
      notice: null,
      confirmation: null,
    })
  }
  view.selectedId = keepSelection(before, view)
  return view.selectedId === before.selectedId ? view : { ...view, scroll: { ...view.scroll, detail: 0, source: 0 } }
}

function promptKey(view: View): string {
  const { prompt, run } = view
  if (run.permits[0]) return run.permits[0].id
  return prompt?.kind === "question" ? `question ${prompt.questions[0]?.question}` : dueScreen(view)
}

/** Identifies what the run needs the user for, so that the bell rings once for it. Undefined if it needs nothing. */
export function attentionKey(view: View): string | undefined {
  const { prompt, run } = view
  const round = lastRound(run)
  if (run.permits[0]) return run.permits[0].id
  if (!prompt) return dueScreen(view) === "result" ? "result" : undefined
  if (prompt.kind !== "triage") return prompt.kind
  return round && isReviewed(run, round) ? `triage ${round.number} ${prompt.stalled !== undefined}` : undefined
}
