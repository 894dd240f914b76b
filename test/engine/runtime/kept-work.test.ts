import { expect, test } from "bun:test"
import { printable } from "../../../src/engine/base/text/printable.ts"
import { undoRun } from "../../../src/engine/runtime/undo.ts"
import { writingState } from "../../../src/engine/storage/store.ts"
import { openEngine, PLAN, QUEUE, QUEUE_FIX } from "../../support/engine.ts"
import { answer, fixer } from "../../support/model-server.ts"

test("control characters become marks, and the text after them stays", () => {
  expect(printable("a\u009d b\x1b]0;c\x07\rd\u202e\r\ne")).toBe("a‹U+009D› b␛]0;c␇␍d‹U+202E›\ne")
})

test.each([
  ["nothing", "", "delete most"],
  ["prose of the same length", "All is well. ".repeat(16), "delete every task"],
])("a fixer cannot replace every task with %s", async (_, replacement, refusal) => {
  const edit = [QUEUE, PLAN.slice(PLAN.indexOf("### Task 1")), replacement]
  await using engine = await openEngine({ adversarial: [answer(QUEUE)], fixer: fixer(edit) })
  await engine.review({ fix: true })
  expect(engine.plan()).toBe(PLAN)
  expect(engine.model.calls.at(-1).results).toContain(refusal)
})

test("an undo that finds nothing to take back can be used later", async () => {
  await using engine = await openEngine({ adversarial: [answer(QUEUE)], fixer: fixer(QUEUE_FIX) })
  const { id } = await engine.review({ fix: true })
  const fixed = engine.plan()
  engine.repo.write({ "plan.md": PLAN })
  await expect(undoRun(engine.store, id, { keepMyEdits: true })).rejects.toThrow("nothing was undone")
  engine.repo.write({ "plan.md": fixed })
  await undoRun(engine.store, id, { keepMyEdits: false })
  expect(engine.plan()).toBe(PLAN)
})

test("a full disk is explained in one line", () => {
  const write = () => {
    throw Object.assign(new Error("write"), { code: "ENOSPC" })
  }
  expect(() => writingState("run.jsonl", write)).toThrow(
    /^Cannot write run.jsonl: the disk is full\..*XDG_STATE_HOME.*$/,
  )
})
