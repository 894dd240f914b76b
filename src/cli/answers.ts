import { UserError } from "../engine/base/errors.ts"
import { count } from "../engine/base/text/printable.ts"
import type { Question } from "../engine/schema/answer.ts"
import type { CommandOf } from "../engine/schema/commands.ts"

/** Pairs the values of `--answer` with the questions, in order. */
export function repliesTo(questions: readonly Question[], answers: readonly string[]): CommandOf<"reply">[] {
  return answers.map((given, index) => {
    const asked = questions[index]
    if (!asked) {
      const waiting = count(questions.length, "waiting question")
      throw new UserError(`--answer "${given}" has no question: the run has ${waiting}. See "review-tui report".`)
    }
    return { type: "reply", question: asked.question, answer: chosen(asked, given.trim()) }
  })
}

export function chosen({ question, options }: Question, given: string): string {
  const number = /^(?:option |[#(])?(\d+)[.)]?$/i.exec(given.normalize("NFKC"))?.[1]
  if (options.length === 0 || options.includes(given) || number === undefined) return given
  const option = options[Number(number) - 1]
  if (option !== undefined) return option
  throw new UserError(`The answer ${given} is no option of "${question}". Give 1 to ${options.length}, or use words.`)
}
