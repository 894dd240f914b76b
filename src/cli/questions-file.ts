import { existsSync, readFileSync, rmSync } from "node:fs"
import { dirname, join } from "node:path"
import type { Question } from "../engine/agents/answer.ts"
import { writeAtomically } from "../engine/repo/atomic.ts"
import type { CommandOf } from "../engine/run/commands.ts"
import { waitingQuestions } from "../engine/run/questions.ts"
import type { Run } from "../engine/run/state.ts"
import { makePrivateDir, type Store } from "../engine/run/store.ts"
import { decodeText } from "../engine/text/decode.ts"
import { oneLine } from "../engine/text/printable.ts"
import { chosen } from "./answers.ts"

const HEAD = `<!-- review-tui questions, format 1 -->

Write each answer after "Answer:", in words or as an option's number. Then resume the run.`

/** Among the run's own files, so that no reviewer reads it. */
function fileOf(store: Store, run: Run): string {
  return join(store.dir, "questions", `${run.id}.md`)
}

function sectionOf({ question, options }: Question, answer: string): string {
  const list = options.map((option, index) => `${index + 1}. ${oneLine(option)}`).join("\n")
  return [`## ${oneLine(question)}`, list, `Answer: ${answer}`].filter(Boolean).join("\n\n")
}

/** By question, as the file spells it. */
function writtenAnswers(file: string): Map<string, string> {
  const sections = existsSync(file) ? decodeText(readFileSync(file), file).split(/^## /m).slice(1) : []
  return new Map(
    sections.map((section) => [
      oneLine(section.split("\n", 1)[0] ?? ""),
      /\nAnswer:(.*)/is.exec(section)?.[1]?.trim() ?? "",
    ]),
  )
}

/** Lists the waiting questions in a file for the user to fill in, and gives its path. What they wrote there stays. */
export function saveQuestions(store: Store, run: Run): string | null {
  const file = fileOf(store, run)
  const questions = waitingQuestions(run)
  if (questions.length === 0) {
    rmSync(file, { force: true })
    return null
  }
  const written = writtenAnswers(file)
  const sections = questions.map((asked) => sectionOf(asked, written.get(oneLine(asked.question)) ?? ""))
  makePrivateDir(dirname(file))
  writeAtomically(file, Buffer.from(`${[HEAD, ...sections].join("\n\n")}\n`))
  return file
}

export function questionsFileOf(store: Store, run: Run): string | null {
  const file = fileOf(store, run)
  return waitingQuestions(run).length > 0 && existsSync(file) ? file : null
}

export function repliesInFile(store: Store, run: Run): CommandOf<"reply">[] {
  const written = writtenAnswers(fileOf(store, run))
  return waitingQuestions(run).flatMap((asked) => {
    const given = written.get(oneLine(asked.question))
    return given ? [{ type: "reply", question: asked.question, answer: chosen(asked, given) }] : []
  })
}
