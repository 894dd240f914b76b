import type { Run } from "../schema/state.ts"
import type { Task } from "../schema/steps.ts"
import type { ExcerptFocus, Snapshot, Target } from "../schema/target.ts"
import { findingById } from "../state/select.ts"

/** The part of a split target that an agent works on, as a last shared block. Empty where nothing is split. */
export function excerptFor(task: Task, run: Run, snapshot: Snapshot, target: Target): string[] {
  const focus = focusOf(task, run)
  const excerpt = focus && target.excerpt?.(snapshot, focus)
  return excerpt ? [excerpt] : []
}

function focusOf(task: Task, run: Run): ExcerptFocus | undefined {
  if (task.job === "review") return task.slot.part === undefined ? undefined : { part: task.slot.part }
  const id = task.job === "verify" ? task.finding : task.job === "fix" ? task.batch.findings[0] : undefined
  const lead = findingById(run, id ?? "")?.lead
  return lead && { path: lead.path, line: lead.line }
}
