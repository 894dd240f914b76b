import type { Making } from "./events.ts"
import { pendingCalls } from "./pending-calls.ts"
import { lackedAnswers, makeKey, questionSteps, waitingQuestions } from "./questions.ts"
import type { Run } from "./state.ts"
import { chore, pause, record, type Step } from "./steps.ts"

/** Takes the author's plan, or the coder's code, from the call to the disk. */
export function makingSteps(run: Run, { role }: Making): Step[] {
  const key = makeKey(run.makeAttempt)
  const answer = run.answers[key]
  if (!answer) return pendingCalls(run, [{ key, role, job: "make" }])
  const said = answer.summary.trim() && `, and said: ${answer.summary.trim()}`
  const stuck = pause("stuck", `The ${role} wrote nothing${said}`)
  const questions = waitingQuestions(run)
  if (questions.length > 0) return questionSteps(run, questions, run.makeAttempt) ?? stuck
  if (lackedAnswers(run)) return record({ type: "make_again" })
  return answer.edits.length > 0 ? chore("place") : stuck
}
