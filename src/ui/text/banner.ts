import { caveatsOf } from "../../engine/rules/conditions.ts"
import { outcomeOf } from "../../engine/rules/outcome.ts"
import type { Run } from "../../engine/schema/state.ts"
import { isReviewed, lastRound } from "../../engine/state/select.ts"
import { isPastTriage, type View } from "../state/view.ts"
import { clip, hangingIndent } from "./layout.ts"
import { accent, bad, warning } from "./style.ts"

const MAX_NOTICE_ROWS = 3

export const NO_MODEL_NOTICE = "No model: set ANTHROPIC_API_KEY, or install claude or codex, then resume."

/** Returns the notices above the findings table: warnings, failures and what the run is waiting for. */
export function bannerLines(view: View, width: number): string[] {
  const { run, prompt } = view
  const round = lastRound(run)
  const awaitsReviewers = run.settings.hasModel && isPastTriage(view) && round && !isReviewed(run, round)
  const say = (sign: string, text: string, style: typeof bad): string[] => {
    const rows = hangingIndent(` ${style(sign)} `, text, width - 1, style)
    return rows
      .slice(0, MAX_NOTICE_ROWS)
      .map((row, at) => (at === MAX_NOTICE_ROWS - 1 && rows[MAX_NOTICE_ROWS] ? clip(`${row}…`, width) : row))
  }
  return [
    ...(run.settings.hasModel ? [] : say("!", NO_MODEL_NOTICE, warning)),
    ...(awaitsReviewers ? say("›", "Triage is closed. The run goes on once every reviewer has answered.", accent) : []),
    ...announcements(run).flatMap((text) => say("›", text, warning)),
    ...(prompt?.kind === "failed" ? say("✗", outcomeOf(run).reason, bad) : []),
    ...(prompt?.kind === "triage" && prompt.stalled ? say("!", prompt.stalled, warning) : []),
  ]
}

/** Returns the run's newest adaptation and newest caveat. The result screen has room for more. */
function announcements(run: Run): string[] {
  const adapted = run.adaptations.filter(({ round }) => round >= run.rounds.length - 1)
  return [adapted.at(-1)?.message, caveatsOf(run).at(-1)].flatMap((text) => text ?? [])
}
