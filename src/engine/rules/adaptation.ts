import type { Adaptation, EventOf, FindingDecision } from "../schema/events.ts"
import type { Round, Run } from "../schema/state.ts"
import { blockingFindings, hasAdapted, isUnresolved, mayEdit, roundLimit, workflowOf } from "../state/select.ts"
import { bestRound, finishedCounts } from "../state/trend.ts"

interface Rung {
  kind: Adaptation["kind"]
  afterRound: number
  says: string
  /** A step that would change nothing is not taken, so that it makes no pass conditional. */
  matters(round: Round): boolean
}

const hasReviewer = (round: Round, role: string): boolean => round.slots.some((slot) => slot.role === role)

const LADDER: readonly Rung[] = [
  { kind: "ignore-minors", afterRound: 3, says: "minor findings are ignored", matters: () => true },
  {
    kind: "lower-depth",
    afterRound: 5,
    says: "the depth is one level lower",
    matters: ({ depth }) => depth !== "light",
  },
  {
    kind: "drop-adversarial",
    afterRound: 7,
    says: "the adversarial reviewer is stopped",
    matters: (round) => hasReviewer(round, "adversarial") && round.slots.length > 1,
  },
  {
    kind: "tell-fixed",
    afterRound: 8,
    says: "the structural reviewer is told what was already fixed",
    matters: (round) => hasReviewer(round, "structural"),
  },
]

/** What an adapting run changes before it fixes again, if anything. */
export function adaptation(run: Run, round: Round): EventOf<"adapted"> | undefined {
  if (!workflowOf(run).adapts || !mayEdit(run) || blockingFindings(run).length === 0) return undefined
  const isLast = round.number >= (roundLimit(run) ?? Infinity)
  return (isLast ? undefined : goingBack(run, round)) ?? nextRung(run, round, isLast)
}

function nextRung(run: Run, round: Round, isLast: boolean): EventOf<"adapted"> | undefined {
  const counts = finishedCounts(run)
  // The gate looks for other things than the reviewers do, so what it finds is no sign that they are stuck.
  const now = finishedCounts(run, ["gate", "user"]).at(-1)?.blocking ?? 0
  if (now === 0 || now < (counts.at(-2)?.blocking ?? Infinity)) return undefined
  // The higher rungs change only the rounds to come.
  const rung = LADDER.slice(0, isLast ? 1 : undefined).find(
    ({ kind, afterRound, matters }) => counts.length >= afterRound && !hasAdapted(run, kind) && matters(round),
  )
  if (!rung) return undefined
  const minors = run.findings.filter((finding) => isUnresolved(finding) && finding.severity === "minor")
  const decision = { state: "skipped", by: "engine", reason: "minor findings are ignored" } as const
  const rulings: FindingDecision[] = rung.kind === "ignore-minors" ? minors.map(({ id }) => ({ id, decision })) : []
  const message = `After round ${round.number} the count had not fallen, so ${rung.says}`
  return { type: "adapted", kind: rung.kind, message, rulings, restoreTo: null }
}

function goingBack(run: Run, round: Round): EventOf<"adapted"> | undefined {
  const since = run.adaptations.findLast(({ kind }) => kind === "restore")?.round ?? 0
  const counts = finishedCounts(run).flatMap((counted) => (counted.round > since ? [counted.blocking] : []))
  const [first, second, third] = counts.slice(-3)
  if (first === undefined || second === undefined || third === undefined) return undefined
  const best = bestRound(run)
  if (first >= second || second >= third || best === undefined) return undefined
  if (!run.writes.some((write) => write.round >= best)) return undefined
  const rise = `${first} → ${second} → ${third}`
  const message = `After round ${round.number} the count had risen twice (${rise}), so the text of round ${best} is restored`
  return { type: "adapted", kind: "restore", message, rulings: [], restoreTo: best }
}
