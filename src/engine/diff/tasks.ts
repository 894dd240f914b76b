import { oneLine } from "../base/text/printable.ts"
import type { Answer } from "../schema/answer.ts"
import { slotNameOf } from "../schema/call-keys.ts"
import type { PlanTask } from "../schema/diff.ts"
import type { Claim } from "../schema/findings.ts"
import { isAtLeast } from "../schema/severity.ts"
import type { Run } from "../schema/state.ts"

/** The statuses that a task can have, worst first. */
const STATUSES = ["missing", "partial", "changed", "done"] as const

export type TaskProgress = PlanTask & { status: (typeof STATUSES)[number] | "unreported"; note: string }

export function taskList(tasks: readonly PlanTask[]): string {
  const lines = tasks.map(({ id, title }) => oneLine(`- Task ${id}: ${title}`))
  return lines.length > 0 ? ["The plan's tasks:", ...lines].join("\n") : ""
}

/** Returns the status of each plan task, as reported by the last round's `spec` reviewer. */
export function taskProgress(run: Run): TaskProgress[] {
  const round = run.rounds.at(-1)
  const summary = Object.entries(run.answers)
    .filter(([key]) => /^spec(-\d+)?$/.test(slotNameOf(key, round?.number) ?? ""))
    .map(([, answer]) => answer.summary)
    .join("\n")
  return (round?.snapshot.diff?.tasks ?? []).map((task) => progressOf(task, summary))
}

/** Returns a message if the `spec` reviewer skipped any task, so that a skipped task is not taken as done. */
export function unreportedTasks(run: Run): string | undefined {
  const hasAnswered = Object.keys(run.answers).some((key) =>
    slotNameOf(key, run.rounds.at(-1)?.number)?.startsWith("spec"),
  )
  const ids = hasAnswered ? taskProgress(run).flatMap(({ id, status }) => (status === "unreported" ? id : [])) : []
  if (ids.length === 0) return undefined
  return `The spec reviewer did not say whether ${ids.length > 1 ? `tasks ${ids.join(", ")} are` : `task ${ids[0]} is`} done.`
}

function progressOf(task: PlanTask, summary: string): TaskProgress {
  const start = `(?:^[-\\s]*(?:(?:task|step) )?|\\btask )${RegExp.escape(task.id)}(?!\\w|\\.\\d)`
  const form = new RegExp(
    `${start}(?:[^:\\n]*:|\\W+?)\\s*(${STATUSES.join("|")})\\b[-–—:.,; ]*(.*?)(?=$|[.;] +task \\S+:)`,
    "gim",
  )
  const said = [...summary.replace(/\*\*|`/g, "").matchAll(form)]
  for (const status of STATUSES) {
    const found = said.find(([, word]) => word?.toLowerCase() === status)
    if (found) return { ...task, status, note: found[2]?.trim() ?? "" }
  }
  return { ...task, status: "unreported", note: "" }
}

/**
 * Creates a finding for each task that the summary calls missing or partial but that no finding covers. Without one,
 * the review could pass with the task unfinished.
 */
export function unfinishedTaskClaims(tasks: readonly PlanTask[], { summary, findings }: Answer): Claim[] {
  const isFiled = ({ id, title, path, line, status }: TaskProgress): boolean => {
    const named = new RegExp(`(^|\\b(task|step) )${RegExp.escape(id)}(?!\\w|\\.\\d)`, "i")
    // A finding covers a task only if it is severe enough: major for a missing task, minor for a partial one.
    const weighty = findings.filter(({ severity }) => isAtLeast(severity, status === "missing" ? "major" : "minor"))
    const quotesIt = (claim: Claim): boolean =>
      claim.path === path && (claim.line === line || claim.quote.includes(title))
    return weighty.some((claim) => named.test(claim.title) || named.test(claim.problem) || quotesIt(claim))
  }
  return tasks
    .map((task) => progressOf(task, summary))
    .filter((task) => (task.status === "missing" || task.status === "partial") && !isFiled(task))
    .map(({ id, title, path, line, status, note }) => ({
      severity: "major",
      title: `Task ${id} is ${status === "missing" ? "missing" : "only partly done"}: ${title}`,
      problem: note || `The change does not carry out all of "${title}".`,
      scenario: "",
      fix: "Carry out the task as the plan describes it.",
      confidence: "medium",
      category: status,
      path,
      line,
      quote: "",
      evidence: [],
    }))
}
