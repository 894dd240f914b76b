import type { CommandOf } from "../schema/commands.ts"
import type { Comment } from "../schema/comment.ts"
import type { Report } from "../schema/findings.ts"
import { userReport } from "../schema/own-reports.ts"
import type { Run } from "../schema/state.ts"
import { commentOf } from "../state/comments.ts"
import { activeFix, findingById } from "../state/select.ts"
import { type Interpretation, inTriage } from "./interpret-triage.ts"

const LONGEST_TITLE = 120

/** Adds a comment, or changes the comment `id`. One can be added during a fix too, and then waits for the next. */
export function saveComment(run: Run, { id, comment }: CommandOf<"comment">): Interpretation {
  if (run.authoring) return `The ${run.authoring.role} is still writing`
  if (comment.kind !== "delete" && comment.text.trim() === "") return "The comment is empty"
  if (id === null) {
    const next = `F${run.lastId + 1}`
    return [{ type: "added", id: next, report: reportOf(next, Math.max(1, run.rounds.length), comment) }]
  }
  const round = findingById(run, id)?.lead.round ?? run.rounds.length
  return whyLocked(run, id) ?? [{ type: "comment_edited", id, report: reportOf(id, round, comment) }]
}

export function withdrawComment(run: Run, { id }: CommandOf<"remove-comment">): Interpretation {
  const events: Interpretation = [{ type: "comment_removed", id }]
  const canTriage = run.rounds.length > 0 && !activeFix(run) && !run.writing
  return whyLocked(run, id) ?? (canTriage ? inTriage(run, () => events) : events)
}

function whyLocked(run: Run, id: string): string | undefined {
  const finding = findingById(run, id)
  if (!finding || !commentOf(finding)) return `${id} is not a comment of yours`
  if (finding.decision.state === "fixed") return `${id} is already fixed`
  const fix = activeFix(run)
  const isBeingFixed = fix?.repairs.includes(id) || fix?.batches.some(({ findings }) => findings.includes(id))
  return isBeingFixed ? `${id} is being fixed; call off the fix to change it` : undefined
}

function reportOf(id: string, round: number, { kind, text, ...place }: Comment): Report {
  const { fix, ...words } = wordsOf(kind, text)
  return { ...userReport(id, round, { ...place, ...words }), fix, comment: { kind, text } }
}

function wordsOf(kind: Comment["kind"], text: string): Pick<Report, "title" | "problem" | "fix"> {
  if (kind === "remark") return { title: titleOf(text), problem: text.trim(), fix: "" }
  const title =
    kind === "delete" ? titleOf(`Delete this${text && `: ${text}`}`) : titleOf(`Replace with: ${text.trim()}`)
  return kind === "delete"
    ? { title, problem: text || title, fix: "Delete the quoted passage." }
    : { title, problem: title, fix: `Replace the quoted passage with exactly this:\n${text}` }
}

function titleOf(text: string): string {
  const [line = ""] = text.trim().split("\n", 1)
  return line.length > LONGEST_TITLE ? `${line.slice(0, LONGEST_TITLE).toWellFormed()}…` : line
}
