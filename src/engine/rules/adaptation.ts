import type { Adaptation, EventOf, FindingDecision } from "../schema/events.ts"
import type { Round, Run } from "../schema/state.ts"
import { blockingFindings, hasAdapted, isUnresolved, mayEdit, roundLimit, workflowOf } from "../state/select.ts"
import { bestRound, blockingByReviewers, finishedCounts, withoutChecks } from "../state/trend.ts"

interface Relaxation {
  kind: Adaptation["kind"]
  afterRound: number
  description: string
  /** Whether the step would change anything. A useless step is skipped, since each step makes a pass conditional. */
  matters(round: Round): boolean
}

const hasReviewer = (round: Round, role: string): boolean => round.slots.some((slot) => slot.role === role)

/** The ways in which a run relaxes its rules, in the order in which they are tried. */
const RELAXATIONS: readonly Relaxation[] = [
  { kind: "ignore-minors", afterRound: 3, description: "minor findings are ignored", matters: () => true },
  {
    kind: "lower-depth",
    afterRound: 5,
    description: "the depth is one level lower",
    matters: ({ depth }) => depth !== "light",
  },
  {
    kind: "drop-adversarial",
    afterRound: 7,
    description: "the adversarial reviewer is stopped",
    matters: (round) => hasReviewer(round, "adversarial") && round.slots.length > 1,
  },
  {
    kind: "tell-fixed",
    afterRound: 8,
    description: "the structural reviewer is told what was already fixed",
    matters: (round) => hasReviewer(round, "structural"),
  },
]

/** Returns the adaptation that is due before the next fix, if any. */
export function dueAdaptation(run: Run, round: Round): EventOf<"adapted"> | undefined {
  if (!workflowOf(run).adapts || !mayEdit(run) || blockingFindings(run).length === 0) return undefined
  const isLast = round.number >= (roundLimit(run) ?? Infinity)
  return (isLast ? undefined : restoreBestRound(run, round)) ?? nextRelaxation(run, round, isLast)
}

/** Takes the next relaxation if the number of blocking findings did not fall in this round. */
function nextRelaxation(run: Run, round: Round, isLast: boolean): EventOf<"adapted"> | undefined {
  const counts = finishedCounts(run)
  const now = blockingByReviewers(run) ?? 0
  if (now === 0 || now < (counts.at(-2)?.blocking ?? Infinity)) return undefined
  // In the last round only the first relaxation is of use, since the others affect later rounds.
  const relaxation = RELAXATIONS.slice(0, isLast ? 1 : undefined).find(
    ({ kind, afterRound, matters }) => counts.length >= afterRound && !hasAdapted(run, kind) && matters(round),
  )
  if (!relaxation) return undefined
  const minors = run.findings.filter((finding) => isUnresolved(finding) && finding.severity === "minor")
  const decision = { state: "skipped", by: "engine", reason: "minor findings are ignored" } as const
  const rulings: FindingDecision[] =
    relaxation.kind === "ignore-minors" ? minors.map(({ id }) => ({ id, decision })) : []
  const message = `After round ${round.number} the count had not fallen, so ${relaxation.description}`
  return { type: "adapted", kind: relaxation.kind, message, rulings, restoreTo: null }
}

/**
 * Restores the best round's text if the number of blocking findings has risen twice in a row, both with and without the
 * built-in checks' findings.
 */
function restoreBestRound(run: Run, round: Round): EventOf<"adapted"> | undefined {
  const since = run.adaptations.findLast(({ kind }) => kind === "restore")?.round ?? 0
  const rise = doubleRise(run, since)
  const best = bestRound(run)
  if (!rise || !doubleRise(withoutChecks(run), since) || best === undefined) return undefined
  if (!run.writes.some((write) => write.round >= best)) return undefined
  const message = `After round ${round.number} the count had risen twice (${rise}), so the text of round ${best} is restored`
  return { type: "adapted", kind: "restore", message, rulings: [], restoreTo: best }
}

/** The last three blocking counts after the round `since`, as text, if each is higher than the one before. */
function doubleRise(run: Run, since: number): string | undefined {
  const counts = finishedCounts(run).flatMap((counted) => (counted.round > since ? [counted.blocking] : []))
  const [first, second, third] = counts.slice(-3)
  if (first === undefined || second === undefined || third === undefined) return undefined
  return first < second && second < third ? `${first} → ${second} → ${third}` : undefined
}
