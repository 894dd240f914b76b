import type { EventOf } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import { applyDecisions } from "./reduce-findings.ts"
import { openTriage, updateFix, updateRound } from "./reduce-round.ts"
import { activeFix } from "./select.ts"

export function askRedraft(run: Run, { maxRounds }: EventOf<"redraft_asked">): Run {
  return {
    ...run,
    settings: { ...run.settings, maxRounds },
    authoring: { role: "author", task: run.task, replaces: run.current.sha256 },
    authoringAttempt: run.authoringAttempt + 1,
    shownPause: null,
  }
}

/** Records that the pending write is on disk, without the `skipped` files and the decisions that depend on them. */
export function finishWrite(run: Run, { snapshot, skipped }: EventOf<"written">): Run {
  if (!run.writing) return run
  const { purpose, rulings } = run.writing
  const changes = run.writing.changes.filter(({ path }) => !skipped.includes(path))
  const earned = rulings.filter(({ paths }) => !paths.some((path) => skipped.includes(path)))
  const writes =
    purpose === "undo"
      ? []
      : [...run.writes, { purpose, changes, rulings: earned, round: run.rounds.length, awaitsCommit: true }]
  const written = applyDecisions(
    { ...run, writing: null, restoreTo: null, undoable: [], writes, current: snapshot ?? run.current },
    earned,
  )
  if (purpose === "draft") return afterDraft(written, skipped.length === 0)
  return purpose === "fix" ? afterFix(written, skipped.length === 0) : afterRestore(written, run.restoreTo ?? 0)
}

function afterDraft(run: Run, isWhole: boolean): Run {
  const replies = run.replies.map((reply) => (isWhole ? { ...reply, recordedIn: run.rounds.length } : reply))
  return updateRound({ ...run, authoring: null, replies }, () => ({ owesReview: true, triage: "closed" }))
}

function afterFix(run: Run, isWhole: boolean): Run {
  const fix = activeFix(run)
  const records =
    isWhole && fix?.proposal?.edits.some((edit) => edit.findings.length === 0 && fix.approved?.includes(edit.id))
  const replies = run.replies.map((reply) => ({
    ...reply,
    recordedIn: reply.recordedIn ?? (records ? run.rounds.length : null),
  }))
  return updateRound(updateFix({ ...run, replies }, { end: "written" }), () => ({ owesReview: true }))
}

/** After a restore or an undo, reopens triage for the findings whose fixes were taken back. */
function afterRestore(run: Run, round: number): Run {
  const replies = run.replies.map((reply) =>
    (reply.recordedIn ?? 0) >= round ? { ...reply, recordedIn: null } : reply,
  )
  return updateRound(openTriage({ ...run, replies }), ({ waived, fixes }) => ({
    owesReview: true,
    waived: [...waived, "diverging"],
    fixes: fixes.map((fix) => ({ ...fix, end: "discarded" })),
  }))
}
