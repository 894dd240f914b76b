import type { Workspace } from "../../agents/workspace.ts"
import { mergeReports } from "../../findings/rows.ts"
import type { RunEvent } from "../../schema/events.ts"
import type { Run } from "../../schema/state.ts"
import type { Effect } from "../../schema/steps.ts"
import { activeFix, lastRound } from "../../state/select.ts"
import { earlierRejections } from "../../storage/rejections.ts"
import { commit } from "./commit.ts"
import { apply, planFix, propose } from "./fix.ts"
import { check, conclude, lookForChange, lookForMended, withoutOutdated } from "./look.ts"
import { place } from "./place.ts"
import { startRound } from "./start-round.ts"
import { goBack, write } from "./write.ts"

/** These build on the target's text, so a change on disk comes first, and the user's text wins. */
const NEEDS_PRESENT_TEXT: readonly Effect[] = ["start-round", "call-gate", "plan-fix", "propose", "apply", "restore"]

/** Each effect ends in exactly one event, so there is no half-done effect to resume. */
export async function runEffect(effect: Effect, run: Run, workspace: Workspace): Promise<RunEvent> {
  const change = NEEDS_PRESENT_TEXT.includes(effect) ? await lookForChange(run, workspace) : undefined
  if (change) return change
  switch (effect) {
    case "place":
      return place(run, present(run.authoring), workspace)
    case "start-round":
      return startRound(run, workspace)
    case "check":
      return check(run, workspace)
    case "merge":
      return withoutOutdated(run, mergeReports(run, earlierRejections(workspace.rejectionsFile, run)), workspace.target)
    case "call-gate":
      return { type: "gate_due" }
    case "plan-fix":
      return (await lookForMended(run, workspace)) ?? planFix(run, present(lastRound(run)))
    case "propose":
      return propose(run, present(activeFix(run)), workspace)
    case "apply":
      return apply(run, present(activeFix(run)))
    case "restore":
      return goBack(run, present(run.restoreTo), "restore")
    case "write":
      return write(run, present(run.writing), workspace.target)
    case "commit":
      return commit(run, workspace.target)
    case "conclude":
      return conclude(run, workspace)
  }
}

function present<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error("A step came due without the state that it needs")
  return value
}
