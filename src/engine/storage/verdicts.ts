import { sha256 } from "../base/text/hash.ts"
import { outcomeOf } from "../rules/outcome.ts"
import type { RunEvent, Stamped } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import type { Document, Snapshot } from "../schema/target.ts"
import { blockingFindings, isSameVersion, lastRound } from "../state/select.ts"
import { roundCounts } from "../state/trend.ts"

/** The hash of each document's text, by the document's path. */
export type TextHashes = Record<string, string>

/** What a run concluded about one version of its plan. */
export interface PlanVerdict {
  approved: boolean
  reason: string
  texts: TextHashes
  /** The spec that the plan was held against. Its hash is missing in logs from before it was recorded. */
  spec: { path: string; sha256?: string } | null
  supportSha256?: string
  /** When the evidence for the verdict was gathered. Opening a run again does not make its verdict newer. */
  at: number
}

/** The events that can change which findings block. */
const DECIDING: readonly RunEvent["type"][] = ["merged", "added", "decided", "decision_undone", "judged"]

export function textHashes(documents: readonly Document[]): TextHashes {
  return Object.fromEntries(documents.map(({ path, text }) => [path, sha256(text)]))
}

/**
 * Follows the replay of a run's log, and collects a verdict for each version of the plan. The final state alone is not
 * enough, since it forgets a pass as soon as the text changes.
 */
export class VerdictCollector {
  private readonly times = new Map<number, { started: number; decided: number }>()
  private readonly passes = new Map<number, PlanVerdict | undefined>()

  /** Takes an event, with the state that it led to. */
  add(event: Stamped<RunEvent>, run: Run): void {
    const round = lastRound(run)
    if (!round || run.target.kind !== "plan") return
    const times = this.times.get(round.number) ?? { started: event.at, decided: event.at }
    this.times.set(round.number, times)
    const decides = DECIDING.includes(event.type)
    if (decides) times.decided = event.at
    const mayChangePass = decides || event.type === "concluded" || event.type === "signed_off"
    if (mayChangePass && isSameVersion(run.current, round.snapshot)) {
      const pass = run.concluded ? passOf(run) : undefined
      this.passes.set(round.number, pass && { ...pass, ...versionOf(run, round.snapshot), at: times.started })
    }
  }

  /** Gives the verdicts, the latest first. `run` is the final state. */
  verdicts(run: Run): PlanVerdict[] {
    if (run.target.kind !== "plan") return []
    const block = (round: number, snapshot: Snapshot, reason: string): PlanVerdict => {
      const at = this.times.get(round)?.decided ?? run.startedAt
      return { approved: false, reason, ...versionOf(run, snapshot), at }
    }
    const counts = roundCounts(run)
    const ofRounds = run.rounds.flatMap(({ number, snapshot }) => {
      const pass = this.passes.get(number)
      if (pass || !counts[number - 1]?.blocking) return pass ?? []
      return block(number, snapshot, `Round ${number} had blocking findings on this text`)
    })
    const open = blockingFindings(run).length > 0 ? [block(run.rounds.length, run.current, outcomeOf(run).reason)] : []
    return [...open, ...ofRounds.reverse()]
  }
}

function versionOf(
  { target }: Run,
  { documents, specSha256, supportSha256 }: Snapshot,
): Pick<PlanVerdict, "texts" | "spec" | "supportSha256"> {
  const path = target.kind === "plan" ? target.spec : null
  return { texts: textHashes(documents), spec: path === null ? null : { path, sha256: specSha256 }, supportSha256 }
}

function passOf(run: Run): Pick<PlanVerdict, "approved" | "reason"> | undefined {
  const { status, reason } = outcomeOf(run)
  if (status === "passed") return { approved: true, reason }
  if (status !== "conditional") return undefined
  const signed = run.signedOff ? "you signed it off" : `is not signed off: open it with \`review-tui resume ${run.id}\``
  return { approved: run.signedOff, reason: `It passed with conditions, and ${signed}` }
}
