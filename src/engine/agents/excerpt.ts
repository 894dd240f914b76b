import { findingById } from "../run/select.ts"
import type { Run } from "../run/state.ts"
import type { Task } from "../run/steps.ts"
import type { Focus, Snapshot, Target } from "../run/target.ts"

/** The part of a split target that an agent works on, as a last shared block. Empty where nothing is split. */
export function excerptFor(task: Task, run: Run, snapshot: Snapshot, target: Target): string[] {
  const focus = focusOf(task, run)
  const excerpt = focus && target.excerpt?.(snapshot, focus)
  return excerpt ? [excerpt] : []
}

function focusOf(task: Task, run: Run): Focus | undefined {
  if (task.job === "review") return task.seat.part === undefined ? undefined : { part: task.seat.part }
  const id = task.job === "verify" ? task.finding : task.job === "fix" ? task.batch.findings[0] : undefined
  const lead = findingById(run, id ?? "")?.lead
  return lead && { path: lead.path, line: lead.line }
}
