import { caveatsOf } from "../../engine/rules/conditions.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import type { Run } from "../../engine/schema/state.ts"
import { isReviewed, lastRound } from "../../engine/state/select.ts"
import { isGoingOn, type View } from "../state/view.ts"
import { clip, hanging } from "./layout.ts"
import { accent, bad, warning } from "./style.ts"

const LONGEST = 3

export const NO_MODEL = "No model: set ANTHROPIC_API_KEY, or install claude or codex, then resume."

/** What stands in the run's way, above the table. */
export function bannerLines(view: View, width: number): string[] {
  const { run, prompt } = view
  const round = lastRound(run)
  const awaitsReviewers = run.settings.hasModel && isGoingOn(view) && round && !isReviewed(run, round)
  const say = (sign: string, text: string, style: typeof bad): string[] => {
    const rows = hanging(` ${style(sign)} `, text, width - 1, style)
    return rows.slice(0, LONGEST).map((row, at) => (at === LONGEST - 1 && rows[LONGEST] ? clip(`${row}…`, width) : row))
  }
  return [
    ...(run.settings.hasModel ? [] : say("!", NO_MODEL, warning)),
    ...(awaitsReviewers ? say("›", "Triage is closed. The run goes on once every reviewer has answered.", accent) : []),
    ...announcements(run).flatMap((text) => say("›", text, warning)),
    ...(prompt?.kind === "failed" ? say("✗", outcomeOf(run).reason, bad) : []),
    ...(prompt?.kind === "triage" && prompt.stalled ? say("!", prompt.stalled, warning) : []),
  ]
}

/** The newest of each kind; the result lists them all. */
function announcements(run: Run): string[] {
  const adapted = run.adaptations.filter(({ round }) => round >= run.rounds.length - 1)
  return [adapted.at(-1)?.message, caveatsOf(run).at(-1)].flatMap((text) => text ?? [])
}
