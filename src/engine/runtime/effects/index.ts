import type { Workspace } from "../../agents/workspace.ts"
import { UserError } from "../../base/errors.ts"
import { mergeReports } from "../../findings/merge-reports.ts"
import type { RunEvent } from "../../schema/events.ts"
import type { Rejection } from "../../schema/rejections.ts"
import type { Run } from "../../schema/state.ts"
import type { Effect } from "../../schema/steps.ts"
import { targetName } from "../../schema/target.ts"
import { activeFix, lastRound } from "../../state/select.ts"
import { recordedRejections } from "../../storage/records.ts"
import { earlierRejections, readRejections } from "../../storage/rejections.ts"
import { rulesFolder } from "../rules-folder.ts"
import { commit } from "./commit.ts"
import { stageDraft } from "./draft.ts"
import { apply, planFix, propose } from "./fix.ts"
import { check, conclude, detectChange, recheckBeforeFix, withoutOutdated } from "./recheck.ts"
import { startRound } from "./start-round.ts"
import { stageRevert, write } from "./write.ts"

/** These effects build on the target's text, so a change on disk is recorded first and the user's text is kept. */
const NEEDS_CURRENT_TEXT: readonly Effect[] = ["start-round", "call-gate", "plan-fix", "propose", "apply", "restore"]

/** Performs one effect. Each ends in exactly one event, so a resume never meets a half-done effect. */
export async function runEffect(effect: Effect, run: Run, workspace: Workspace): Promise<RunEvent> {
  const change = NEEDS_CURRENT_TEXT.includes(effect) ? await detectChange(run, workspace) : undefined
  if (change) return change
  switch (effect) {
    case "stage-draft":
      return stageDraft(run, required(run.authoring), workspace)
    case "start-round":
      return startRound(run, workspace)
    case "check":
      return check(run, workspace)
    case "merge": {
      const { target } = workspace
      return withoutOutdated(run, mergeReports(run, await standingRejections(run, workspace), target), target)
    }
    case "call-gate":
      return { type: "gate_due" }
    case "plan-fix":
      return (await recheckBeforeFix(run, workspace)) ?? planFix(run, required(lastRound(run)))
    case "propose":
      return propose(run, required(activeFix(run)), workspace)
    case "apply":
      await requireFixable(workspace)
      return apply(run, required(activeFix(run)))
    case "restore":
      return stageRevert(run, required(run.restoreTo), "restore")
    case "write":
      return write(run, required(run.writing), workspace.target)
    case "commit":
      return commit(run, workspace.target)
    case "conclude":
      return conclude(run, workspace)
  }
}

/** Throws if the working tree has stopped holding the target, as after a switch to another branch. */
async function requireFixable({ target }: Workspace): Promise<void> {
  const why = await target.whyUnfixable?.()
  if (why) throw new UserError(why)
}

function required<Value>(value: Value | null | undefined): Value {
  if (value === null || value === undefined) throw new Error("A step came due without the state that it needs")
  return value
}

/** The user's own earlier rejections and, if they are trusted, those in the repository's records. */
async function standingRejections(run: Run, { rejectionsFile }: Workspace): Promise<Rejection[]> {
  const own = earlierRejections(rejectionsFile, run)
  if (!run.settings.trustRecords) return own
  // The user's own file has the last word on a rejection that is in both, since they may have overruled it since.
  const known = new Set(readRejections(rejectionsFile).map(({ id }) => id))
  const recorded = recordedRejections(await rulesFolder(run.root, run.target), targetName(run.target))
  return [...own, ...recorded.filter(({ id }) => !known.has(id))]
}
