import type { CheckFinding } from "../../../schema/findings.ts"
import type { Document } from "../../../schema/target.ts"
import { parseBlocks } from "../../blocks.ts"
import { entriesOf, type PlanEntry, todosOf } from "../../entries.ts"
import { outlineOf } from "../../outline.ts"
import { findingAt } from "../finding.ts"

/** Reports two different tasks with one id. Numbers that start again under a new heading are a new series. */
export function duplicateTasks(documents: Document[]): CheckFinding[] {
  const { tasks } = outlineOf(documents)
  const document = documents.find(({ path }) => path === tasks[0]?.path)
  if (!document) return []
  const blocks = parseBlocks(document.text)
  const lines = new Set(tasks.map(({ line }) => line))
  const named = [...todosOf(blocks), ...entriesOf(blocks)].filter(
    ({ id, label, line, hasCheckbox }) => id !== "" && lines.has(line) && (label === "task" || hasCheckbox),
  )
  const seen = new Map<string, PlanEntry>()
  return named.flatMap((task, index) => {
    const isFirstOfSection = task.block.section !== named[index - 1]?.block.section
    if (isFirstOfSection && /^\D*0*[01]$/.test(task.id)) seen.clear()
    const earlier = seen.get(task.id)
    if (!earlier) seen.set(task.id, task)
    if (!earlier || isRestated(earlier, task)) return []
    const name = /^\d/.test(task.id) ? `Task ${task.id}` : task.id
    return findingAt(
      "duplicate-task",
      task.id,
      { document, line: task.line },
      {
        title: `Two tasks are both ${name}`,
        problem: `${name} is the id of this task and of the one on line ${earlier.line}, so a reference to it is ambiguous and a worker may skip one.`,
        fix: "Give this task an id of its own, and correct the references to it.",
      },
    )
  })
}

/** A plan may name one task twice, as in an overview and then in detail. */
function isRestated(earlier: PlanEntry, { title }: PlanEntry): boolean {
  return title.startsWith(earlier.title) || earlier.title.startsWith(title) || /^\(?cont(?:inued|'d|\.)/i.test(title)
}
