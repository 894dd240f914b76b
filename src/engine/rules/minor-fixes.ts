import type { Finding, Round, Run } from "../schema/state.ts"
import { blockingFindings, blocks, mayEdit, roundLimit } from "../state/select.ts"

// Findings that do not block are normally fixed only together with one that does, since every fix costs another review.
// The user can ask for them to be fixed on their own, with a key or with `--fix-minors`.

export function acceptedMinors(run: Run): Finding[] {
  return run.findings.filter(({ decision, severity }) => decision.state === "accepted" && !blocks(run, severity))
}

/** Whether this round's minor findings are to be fixed. The request lapses if its fix is discarded or changes nothing. */
export function wantsMinorsFixed({ minorsWantedAt, fixes }: Round): boolean {
  return (
    minorsWantedAt !== null && !fixes.slice(minorsWantedAt).some(({ end }) => end === "empty" || end === "discarded")
  )
}

/** Whether the round limit leaves room for the review that a fix needs. */
export function hasRoundLeft(run: Run): boolean {
  return run.rounds.length < (roundLimit(run) ?? Infinity)
}

/** Whether `--fix-minors` applies now. It applies once in a run, since each review tends to find new minor findings. */
export function isMinorFixDue(run: Run): boolean {
  return (
    run.settings.fixMinors &&
    mayEdit(run) &&
    hasRoundLeft(run) &&
    run.rounds.every(({ minorsWantedAt }) => minorsWantedAt === null) &&
    blockingFindings(run).length === 0 &&
    acceptedMinors(run).length > 0
  )
}
