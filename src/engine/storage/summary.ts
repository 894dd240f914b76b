import { readFileSync } from "node:fs"
import { messageOf } from "../base/errors.ts"
import { outcomeOf, type Status } from "../rules/outcome.ts"
import type { TargetRef } from "../schema/target.ts"
import { readStart } from "./log.ts"
import { loadRun, type StoredRun } from "./runs.ts"
import { type PlanVerdict, VerdictCollector } from "./verdicts.ts"

/** What `runs` and `status` need to know of a run, without its texts and findings. */
export interface RunSummary {
  id: string
  status: Status
  reason: string
  target: TargetRef
  /** The paths of the plan's documents. It is empty for code. */
  paths: string[]
  startedAt: number
  updatedAt: number
  rounds: number
  costUsd: number | null
  /** Whether a coding agent asked for the run, and not the user. */
  isRequested: boolean
  /** Whether the log ends in a torn line, so that its last events may be lost. */
  isTorn: boolean
  verdicts: PlanVerdict[]
}

/** A run whose log is damaged or of a newer format, with what can still be told of it. */
export interface UnreadableRun {
  id: string
  damage: string
  /** The paths of the plan's documents. It is null if even the run's target cannot be read. */
  paths: string[] | null
  updatedAt: number
}

export type ListedRun = RunSummary | UnreadableRun

/** Reads a run's whole log, and summarises it. */
export function summarise(stored: StoredRun): ListedRun {
  try {
    const collector = new VerdictCollector()
    const { run, isTorn } = loadRun(stored.file, (event, state) => collector.add(event, state))
    const { target, startedAt, updatedAt } = run
    return {
      id: stored.id,
      ...outcomeOf(run),
      target:
        target.kind === "plan"
          ? target
          : { ...target, passedPlan: undefined, since: target.since && { ...target.since, reviewed: {} } },
      paths: target.kind === "plan" ? run.current.documents.map(({ path }) => path) : [],
      startedAt,
      updatedAt,
      rounds: run.rounds.length,
      costUsd: run.usage.costUsd,
      isRequested: run.settings.readOnly?.kind === "author-fixes",
      isTorn,
      verdicts: collector.verdicts(run),
    }
  } catch (error) {
    return { id: stored.id, damage: messageOf(error), paths: pathsIn(stored), updatedAt: lastTimeIn(stored) }
  }
}

function pathsIn({ file }: StoredRun): string[] | null {
  try {
    const { target, snapshot } = readStart(file)
    return target.kind === "plan" ? [target.path, ...snapshot.documents.map(({ path }) => path)] : []
  } catch {
    return null
  }
}

/** Finds the latest event time that is still legible. The file's own time would only say when it was damaged. */
function lastTimeIn({ file, startedAt }: StoredRun): number {
  try {
    const times = readFileSync(file, "latin1").matchAll(/"at":(\d+)\}$/gm)
    return times.reduce((latest, [, at]) => Math.max(latest, Number(at)), startedAt)
  } catch {
    return startedAt
  }
}
