import { expect, test } from "bun:test"
import { AnswerValidator } from "../../../src/engine/tools/answer-validator.ts"

const ANSWER = "The handler in src/routes.ts never compares the owner with the user."
const finish = (summary: string) => [{ id: "1", name: "finish", input: { summary } }]
const withSummary = (summary: string) => ({ kind: "complete", answer: { summary } })

test("an answer that was written as text is kept when finish only signs off", () => {
  const beside = new AnswerValidator({ produces: "summary" })
  expect(beside.calls(finish("Done."), ANSWER)).toMatchObject(withSummary(`${ANSWER}\n\nDone.`))

  const before = new AnswerValidator({ produces: "summary" })
  before.prose([], ANSWER)
  expect(before.calls(finish("See above."))).toMatchObject(withSummary(`${ANSWER}\n\nSee above.`))
})

test("a short remark, or text before a lookup, is no part of the answer", () => {
  expect(new AnswerValidator({ produces: "summary" }).calls(finish(ANSWER), "I see.")).toMatchObject(
    withSummary(ANSWER),
  )

  const validator = new AnswerValidator({ produces: "summary" })
  validator.calls([{ id: "0", name: "read_file", input: { path: "src/routes.ts" } }], ANSWER)
  expect(validator.calls(finish("No."))).toMatchObject(withSummary("No."))
})
