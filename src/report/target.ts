import { tally } from "../engine/diff/lines.ts"
import { type TaskProgress, taskProgress } from "../engine/diff/tasks.ts"
import type { Omission } from "../engine/schema/diff.ts"
import { NO_DIFF } from "../engine/schema/diff.ts"
import type { Run } from "../engine/schema/state.ts"
import type { DiffRef, PlanRef } from "../engine/schema/target.ts"

export type ReportedRange = Pick<DiffRef, "kind" | "label" | "base" | "head" | "plan" | "pull"> & {
  staged?: true
  include?: string[]
  exclude?: string[]
  /** The id of the run that `--since-last` went on from. */
  since?: string
}

export interface ReportedDiff extends ReportedRange {
  files: string[]
  omitted: Omission[]
  added: number
  removed: number
  tasks: TaskProgress[]
  /** The commits that `--commit` made. */
  commits: string[]
}

export type ReportedTarget = (PlanRef | ReportedDiff) & { sha256: string }

export function reportedRange({ kind, label, base, head, plan, pull, staged, filter, since }: DiffRef): ReportedRange {
  return {
    kind,
    label,
    base,
    head,
    plan,
    ...(pull && { pull }),
    ...(staged && { staged: true }),
    ...(filter && { include: filter.include, exclude: filter.exclude }),
    ...(since && { since: since.run }),
  }
}

export function reportedTarget(run: Run): ReportedTarget {
  const { sha256, diff: { files, omitted } = NO_DIFF } = run.current
  if (run.target.kind === "plan") return { ...run.target, sha256 }
  return {
    ...reportedRange(run.target),
    files: files.map(({ path }) => path),
    omitted,
    ...tally(files),
    tasks: taskProgress(run),
    commits: run.commits,
    sha256,
  }
}
