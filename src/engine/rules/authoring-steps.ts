import { authoringKey } from "../schema/call-keys.ts"
import type { Authoring } from "../schema/events.ts"
import type { Run } from "../schema/state.ts"
import { effect, pause, record, type Step } from "../schema/steps.ts"
import { lackedAnswers, questionSteps, waitingQuestions } from "../state/questions.ts"
import { pendingCalls } from "./pending-calls.ts"

/** Returns the next steps of authoring: call the author or the coder, settle its questions, then write its draft. */
export function authoringSteps(run: Run, { role }: Authoring): Step[] {
  const key = authoringKey(run.authoringAttempt)
  const answer = run.answers[key]
  if (!answer) return pendingCalls(run, [{ key, role, job: "make" }])
  const said = answer.summary.trim() && `, and said: ${answer.summary.trim()}`
  const stuck = pause("stuck", `The ${role} wrote nothing${said}`)
  const questions = waitingQuestions(run)
  if (questions.length > 0) return questionSteps(run, questions, run.authoringAttempt) ?? stuck
  if (lackedAnswers(run)) return record({ type: "make_again" })
  return answer.edits.length > 0 ? effect("stage-draft") : stuck
}
