import { count } from "../base/text/printable.ts"
import { reviewKey } from "../schema/call-keys.ts"
import type { ReviewerSlot } from "../schema/events.ts"
import { describeReadOnly } from "../schema/settings.ts"
import type { Round, Run } from "../schema/state.ts"
import { ask, type Call, effect, type Prompt, pause, record, type Step } from "../schema/steps.ts"
import { activeFix, asksUser, blockingFindings, lastRound, mayEdit, needsReview, workflowOf } from "../state/select.ts"
import { awaitsTier, CLASSIFY } from "../state/tiers.ts"
import { dueAdaptation } from "./adaptation.ts"
import { authoringSteps } from "./authoring-steps.ts"
import { fixable, fixSteps, hasFreshNotes, leftToRedo, whyStuck } from "./fix-steps.ts"
import { divergencePause, externalChangesPause, growthPause, roundLimitPause } from "./limits.ts"
import { isMinorFixDue } from "./minor-fixes.ts"
import { pendingCalls } from "./pending-calls.ts"
import { reproductionSteps, weighReproductions } from "./reproduction.ts"
import { unfinishedReviews } from "./unfinished-reviews.ts"
import { verifierCalls, verifyUndecided, weighVerdict } from "./verification.ts"

/** How long verification waits for the other reviewers. If one reports the same finding, no verifier is needed. */
const AGREEMENT_GRACE_MS = 1000

export const GATE: ReviewerSlot = { name: "gate", role: "gate", brief: "" }

/** Returns every step that is due, judging by the state alone. The list is empty once the run is over. */
export function nextSteps(run: Run): Step[] {
  if (run.halted) return ask({ kind: "failed", failures: [{ key: "engine", role: "engine", message: run.halted }] })
  if (run.writing) return writeOrAsk(run.writing)
  if (run.ended || run.concluded) return []
  const externalChanges = externalChangesPause(run)
  if (externalChanges) return externalChanges
  if (run.restoreTo !== null && mayEdit(run)) return effect("restore")
  if (run.unmerged.length > 0) return effect("merge")
  if (awaitsTier(run)) return pendingCalls(run, [CLASSIFY])
  if (run.authoring) return authoringSteps(run, run.authoring)

  const round = lastRound(run)
  const fix = mayEdit(run) ? activeFix(run) : undefined
  if (!round) return nextRound(run)
  const reopened = fix ? undefined : weighReproductions(run)
  if (reopened) return record(reopened)
  if (!fix && isRoundOver(run, round)) {
    const scripts = reproductionSteps(run)
    return scripts.length > 0 ? scripts : (notesFirst(run, round) ?? nextRound(run))
  }
  if (round.checkedSha256 !== run.current.sha256) return effect("check")
  const judged = weighVerdict(run)
  if (judged) return record(judged)

  if (fix) return fixSteps(run, fix)
  return reviewAndTriage(run, round) ?? growthPause(run) ?? afterTriage(run, round)
}

const prompts = new WeakMap<Run, Prompt | undefined>()

/** Returns what the run needs from a person. It is cached, since the TUI asks once for each key in its footer. */
export function promptOf(run: Run): Prompt | undefined {
  if (!prompts.has(run)) prompts.set(run, nextSteps(run).find((step) => step.kind === "ask")?.prompt)
  return prompts.get(run)
}

function writeOrAsk({ conflicts, overruled }: NonNullable<Run["writing"]>): Step[] {
  if (conflicts.length === 0 || overruled) return effect("write")
  return pause("conflict", `${conflicts.join(", ")} changed while an edit was being written; going on keeps your text`)
}

function isRoundOver(run: Run, round: Round): boolean {
  const end = round.fixes.at(-1)?.end
  if (round.abandoned || end === "overtaken") return true
  return end === "written" && (leftToRedo(round).length === 0 || fixable(run, round).length === 0)
}

/** Sends the user's notes to the fixer before another review is paid for. Without `--fix`, the run stops here. */
function notesFirst(run: Run, round: Round): Step[] | undefined {
  if (run.settings.readOnly !== null || !hasFreshNotes(run, round)) return undefined
  return mayEdit(run) ? effect("plan-fix") : ask({ kind: "triage", stalled: "Your note waits for the fixer" })
}

function nextRound(run: Run): Step[] {
  return effect(awaitsCommit(run) ? "commit" : "start-round")
}

function awaitsCommit(run: Run): boolean {
  const isDue = ({ awaitsCommit, purpose }: Run["writes"][number]): boolean =>
    awaitsCommit && (mayEdit(run) || purpose === "draft")
  return run.settings.commit && run.writes.some(isDue)
}

function reviewCall(round: Round, slot: ReviewerSlot): Call {
  return { key: reviewKey(round, slot.name), role: slot.role, job: "review", slot }
}

/** Returns the steps of review, verification and triage, or undefined once all three are done. */
function reviewAndTriage(run: Run, round: Round): Step[] | undefined {
  const reviews = round.slots.map((slot) => reviewCall(round, slot))
  const waitsForUser = asksUser(run) && round.triage === "open"
  const calls = [...reproductionSteps(run), ...pendingCalls(run, [...reviews, ...verifierCalls(run)])]
  if (waitsForUser) return [...calls, ...ask({ kind: "triage" })]

  const verify = verifyUndecided(run)
  const needsUser = calls.some((step) => step.kind === "ask")
  if (!verify || needsUser) return calls.length > 0 ? calls : undefined
  if (pendingCalls(run, reviews).length === 0) return record(verify)
  return [...calls, { kind: "record", event: verify, afterMs: AGREEMENT_GRACE_MS }]
}

/** Decides what follows triage: a fix, a pause, another round, the gate, or the end. */
function afterTriage(run: Run, round: Round): Step[] {
  const adapted = dueAdaptation(run, round)
  if (adapted) return record(adapted)
  const isStale = needsReview(run, round)
  const isStuck = round.fixes.at(-1)?.end === "empty"
  if (mayEdit(run) && fixable(run, round).length > 0 && !(isStuck && isStale)) {
    if (isStuck) return pause("stuck", whyStuck(run, round))
    // The limits are checked before the fix, so that a run never ends on an edit that no one reviewed.
    return roundLimitPause(run, round) ?? divergencePause(run, round) ?? effect("plan-fix")
  }
  if (isStale && !mayEdit(run) && !asksUser(run) && !round.waived.includes("changed")) {
    return pause("changed", "The text changed while it was being reviewed")
  }
  if (isStale) return notesFirst(run, round) ?? roundLimitPause(run, round) ?? nextRound(run)
  if (blockingFindings(run).length > 0) return ask({ kind: "triage", stalled: whyStalled(run) })
  const [unfinished] = unfinishedReviews(run, round, [...round.slots, GATE])
  if (unfinished) return record(unfinished)
  if (isMinorFixDue(run)) return record({ type: "minors_wanted" })
  if (!run.settings.hasModel || !awaitsGate(run)) return effect(awaitsCommit(run) ? "commit" : "conclude")
  return round.gateIsDue ? pendingCalls(run, [reviewCall(round, GATE)]) : effect("call-gate")
}

export function awaitsGate(run: Run): boolean {
  const hasFinished = (round: Round): boolean =>
    reviewKey(round, GATE.name) in run.answers && unfinishedReviews(run, round, [GATE]).length === 0
  return workflowOf(run).gate && !run.rounds.some(hasFinished)
}

function whyStalled(run: Run): string {
  const undecided = blockingFindings(run).filter((finding) => finding.decision.state === "open")
  if (undecided.length > 0) return `${count(undecided.length, "blocking finding")} left for you to accept or reject`
  if (run.settings.readOnly) return describeReadOnly(run.settings.readOnly)
  if (run.settings.hasModel && !mayEdit(run))
    return "This run was started without --fix: resume it to fix what is accepted"
  return "No model is connected to write the fix: edit the text yourself, or reject the finding"
}
