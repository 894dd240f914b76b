import type { Question } from "../schema/answer.ts"
import { authoringKey } from "../schema/call-keys.ts"
import type { Run } from "../schema/state.ts"
import { ask, record, type Step } from "../schema/steps.ts"
import { activeFix, workflowOf } from "./select.ts"

/** An unattended run treats an agent as stuck if it still asks questions after this many tries. */
const MAX_UNATTENDED_TRIES = 4

/** The calls whose edits the run waits for. */
export function writerKeys(run: Run): string[] {
  return run.authoring ? [authoringKey(run.authoringAttempt)] : (activeFix(run)?.batches ?? []).map(({ key }) => key)
}

export function questionsOf(run: Run, keys: readonly string[]): Question[] {
  return keys.flatMap((key) => run.answers[key]?.questions ?? [])
}

/** What the author, the coder or the fixers have asked, and no one has answered. */
export function waitingQuestions(run: Run): Question[] {
  return questionsOf(run, run.ended ? [] : writerKeys(run)).filter(
    ({ question }) => !run.replies.some((reply) => reply.question === question),
  )
}

/** Whether an agent's question has since been answered. It worked without the answer, so it must start again. */
export function lackedAnswers(run: Run): boolean {
  const keys = writerKeys(run)
  return run.replies.some(({ awaitedBy }) => awaitedBy.some((key) => keys.includes(key)))
}

/** Asks the user, or takes the agent's first option in an unattended run. Undefined after too many such tries. */
export function questionSteps(run: Run, questions: Question[], tries: number): Step[] | undefined {
  const [first] = questions
  if (!first || !workflowOf(run).unattended) return ask({ kind: "question", questions })
  if (tries > MAX_UNATTENDED_TRIES) return undefined
  const choice = first.options[0] ?? "Whatever is simplest and easiest to reverse"
  return record({ type: "replied", question: first.question, answer: `${choice} (assumed)`, assumed: true })
}
