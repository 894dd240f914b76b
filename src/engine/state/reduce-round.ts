import type { EventOf } from "../schema/events.ts"
import type { Fix, Round, Run } from "../schema/state.ts"
import { addUserFinding, applyDecisions, updateFindings } from "./reduce-findings.ts"
import { activeFix, blockingFindings, findingsById, isReviewed, isUnresolved } from "./select.ts"
import { growthByFixes } from "./trend.ts"

export function updateRound(run: Run, change: (round: Round) => Partial<Round>): Run {
  const round = run.rounds.at(-1)
  return round ? { ...run, rounds: run.rounds.with(-1, { ...round, ...change(round) }) } : run
}

export function updateFix(run: Run, change: Partial<Fix>): Run {
  return updateRound(run, ({ fixes }) => {
    const fix = fixes.at(-1)
    return fix ? { fixes: fixes.with(-1, { ...fix, ...change }) } : {}
  })
}

export function openTriage(run: Run): Run {
  return updateRound({ ...run, concluded: false, ended: false, signedOff: false }, () => ({ triage: "open" }))
}

/** Opens triage if one of these findings still has to be decided or fixed. */
export function openTriageFor(run: Run, ids: readonly string[]): Run {
  return findingsById(run, ids).some(isUnresolved) ? openTriage(run) : run
}

export function appendRound(run: Run, { depth, depthReason, seats, reminder }: EventOf<"round_started">): Run {
  const carried = blockingFindings(run).map(({ id }) => id)
  const round: Round = {
    number: run.rounds.length + 1,
    snapshot: run.current,
    depth,
    depthReason,
    slots: seats,
    carried,
    reminder: reminder ?? null,
    checkedSha256: null,
    triage: carried.length > 0 ? "open" : "none",
    owesReview: false,
    abandoned: false,
    gateIsDue: false,
    fixes: [],
    minorsWantedAt: null,
    waived: [],
    costUsd: 0,
  }
  return { ...run, rounds: [...run.rounds, round], undoable: [], failures: {} }
}

export function applyExternalChange(run: Run, { snapshot, rulings, abandons, notes = [] }: EventOf<"changed">): Run {
  const before = new Map(run.current.documents.map(({ path, text }) => [path, text]))
  const paths = snapshot.documents.flatMap(({ path, text }) => (before.get(path) === text ? [] : [path]))
  const externalChanges = { changes: run.externalChanges.changes + 1, paths }
  const decided = applyDecisions(
    { ...run, externalChanges, current: snapshot, concluded: false, signedOff: false },
    rulings,
  )
  const changed = notes.reduce(addUserFinding, decided)
  const marked = updateRound(changed, (round) => ({ abandoned: round.abandoned || abandons }))
  return activeFix(run) ? updateFix(marked, { end: "overtaken" }) : marked
}

export function applyRevision(run: Run, { rulings }: EventOf<"revised">): Run {
  const revised = applyDecisions({ ...run, concluded: false, ended: false, signedOff: false }, rulings)
  return updateRound(revised, (round) => ({
    abandoned: round.abandoned || !isReviewed(run, round),
    owesReview: true,
    triage: "closed",
    waived: [...round.waived, "changed"],
  }))
}

export function appendFix(run: Run, { batches, repairs }: EventOf<"fix_planned">): Run {
  const fix: Fix = { batches, repairs, proposal: null, approved: null, end: null, uncured: [], note: "" }
  return updateRound({ ...run, undoable: [] }, ({ fixes }) => ({ fixes: [...fixes, fix] }))
}

/** Reopens the run to fix its minor findings. An earlier fix that changed nothing no longer counts as stuck. */
export function askForMinorFixes(run: Run): Run {
  return updateRound(openTriage(run), ({ fixes }) => ({
    triage: "closed",
    minorsWantedAt: fixes.length,
    fixes: fixes.map((fix) => (fix.end === "empty" ? { ...fix, end: "discarded" } : fix)),
  }))
}

export function applyAdaptation(run: Run, { kind, message, rulings, restoreTo }: EventOf<"adapted">): Run {
  const adaptations = [...run.adaptations, { kind, message, round: run.rounds.length }]
  return applyDecisions({ ...run, adaptations, restoreTo }, rulings)
}

/** Applies the user's decision to continue, and clears the cause of the pause. */
export function continueAfterPause(run: Run, { reason, maxRounds, maxCost }: EventOf<"continued">): Run {
  const continued = { ...run, settings: { ...run.settings, maxRounds, maxCost }, failures: {}, shownPause: null }
  switch (reason) {
    case "growth":
      return { ...continued, growthWaived: growthByFixes(run) }
    case "stuck":
      return run.authoring
        ? { ...continued, authoringAttempt: run.authoringAttempt + 1 }
        : updateFix(continued, { end: "discarded" })
    case "conflict":
      return { ...continued, writing: run.writing && { ...run.writing, overruled: true } }
    case "diverging":
    case "round-limit":
      // The pause at the round limit shows the trend too, so the run does not pause again for divergence.
      return updateRound(continued, ({ waived }) => ({ waived: [...waived, "diverging"] }))
    default:
      return continued
  }
}

/** Reopens a finding whose script contradicts it. One that is accepted again goes back to a fixer in the same round. */
export function applyReopening(run: Run, { id, decision }: EventOf<"reopened">): Run {
  const decided = applyDecisions(run, [{ id, decision }])
  if (decision.by !== "engine") return openTriage(decided)
  const counted = updateFindings(decided, [id], ({ reopenedOn }) => ({
    reopenedOn: [...reopenedOn, run.current.sha256],
  }))
  const fix = run.rounds.at(-1)?.fixes.at(-1)
  const goesBack = decision.state === "accepted" && fix?.end === "written"
  return goesBack ? updateFix(counted, { uncured: [...fix.uncured, id] }) : counted
}
