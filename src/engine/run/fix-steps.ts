import type { Question } from "../agents/answer.ts"
import { pendingCalls } from "./pending-calls.ts"
import { asksUser, blockingFindings } from "./select.ts"
import type { Finding, Fix, Round, Run } from "./state.ts"
import { ask, chore, record, type Step, type Task } from "./steps.ts"

/** Takes a fix that is under way from the fixers' calls to the disk. */
export function fixSteps(run: Run, fix: Fix): Step[] {
  if (fix.approved) return chore("apply")
  if (fix.proposal) {
    const { proposal } = fix
    if (proposal.edits.length === 0) return record({ type: "fix_ended", end: "empty", note: "" })
    if (asksUser(run)) return ask({ kind: "approval", proposal })
    return record({ type: "approved", edits: proposal.edits.map((edit) => edit.id) })
  }
  const tasks = fix.batches.map((batch): Task => ({ key: batch.key, role: "fixer", job: "fix", batch }))
  const calls = pendingCalls(run, tasks)
  if (calls.length > 0) return calls
  const questions = openQuestions(run, tasks)
  return questions.length > 0 ? ask({ kind: "question", questions }) : chore("propose")
}

export function openQuestions(run: Run, tasks: readonly { key: string }[]): Question[] {
  return tasks
    .flatMap(({ key }) => run.answers[key]?.questions ?? [])
    .filter(({ question }) => !run.replies.some((reply) => reply.question === question))
}

/** A check's own edit is tried first; once the user has sent it back or it has failed, a fixer takes over. */
export function hasOwnRepair(run: Run, round: Round, finding: Finding): boolean {
  const wasTried = round.fixes.some(
    (fix) => fix.repairs.includes(finding.id) && (fix.end === "sent-back" || fix.end === "written"),
  )
  return repairOf(finding).length > 0 && !(wasTried && run.settings.hasModel)
}

export function repairOf(finding: Finding): NonNullable<Finding["lead"]["repair"]> {
  return finding.reports.findLast((report) => report.rule)?.repair ?? []
}

/** The accepted findings, minors among them, that something can fix. Empty unless one of them blocks. */
export function fixable(run: Run, round: Round): Finding[] {
  const redo = leftToRedo(round)
  const findings = run.findings.filter(
    (finding) =>
      finding.decision.state === "accepted" &&
      (redo.length === 0 || redo.includes(finding.id)) &&
      (run.settings.hasModel || hasOwnRepair(run, round, finding)),
  )
  const blocking = new Set(blockingFindings(run))
  return findings.some((finding) => blocking.has(finding)) ? findings : []
}

/** The findings whose edits collided with those that were just written. */
export function leftToRedo(round: Round): string[] {
  return round.fixes.findLast((fix) => fix.end === "written")?.proposal?.redo ?? []
}

export function whyStuck(run: Run, round: Round): string {
  const said = round.fixes
    .at(-1)
    ?.batches.map(({ key }) => run.answers[key]?.summary ?? "")
    .join(" ")
    .trim()
  return said ? `The fixer changed nothing, and said: ${said}` : "The fixer changed nothing"
}
