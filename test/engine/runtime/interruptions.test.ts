import { expect, test } from "bun:test"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { resolveDiff } from "../../../src/engine/diff/resolve.ts"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { undoRun } from "../../../src/engine/runtime/undo.ts"
import { findRun } from "../../../src/engine/storage/runs.ts"
import { runJson } from "../../support/cli.ts"
import { act, like, openEngine, PLAN, QUEUE, QUEUE_FIX } from "../../support/engine.ts"
import { answer, finding, fixer, reply, tool, turns } from "../../support/model-server.ts"
import { sandboxTest } from "../../support/sandbox.ts"

function cutAfter(engine, type) {
  const { file } = findRun(engine.store, undefined)
  const lines = readFileSync(file, "utf8").trimEnd().split("\n")
  const last = lines.findIndex((line) => JSON.parse(line).type === type)
  writeFileSync(file, `${lines.slice(0, last + 1).join("\n")}\n`)
}

test("a guess is never written in place of the answer, however often the question was asked", async () => {
  const question = "Where does mail wait?"
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    fixer: (call) => {
      const { blocks } = fixer([
        QUEUE,
        "in an array",
        call.text.includes("Answer: A table") ? "in a table" : "in Redis",
      ])(call)
      return reply([tool("ask_user", { question, options: [] }), ...blocks])
    },
  })
  const session = await engine.start({ fix: true })
  await act(session)
  await act(session, { type: "cancel-fix" })
  await act(session, { type: "reply", question, answer: "A table" })
  expect(engine.plan()).toContain("Keep unsent mail in a table")
})

test("a file that never stops changing pauses the run by name", async () => {
  await using engine = await openEngine()
  const grow = () => engine.repo.write({ "notes.txt": `${Math.random()}\n` })
  grow()
  const session = await engine.start({ workflow: "code" }, { target: await resolveDiff(engine.repo.root) })
  session.subscribe(grow)
  grow()
  expect(outcomeOf(await session.settled())).toMatchObject({
    status: "paused",
    reason: expect.stringContaining("notes.txt keeps"),
  })
})

test("a note written while an edit was under way still becomes a blocker", async () => {
  const settings = { workflow: "debate", fix: true }
  await using engine = await openEngine({
    critic: [answer(like(QUEUE, { severity: "blocker" }))],
    fixer: fixer(QUEUE_FIX),
  })
  await engine.review(settings)
  cutAfter(engine, "writing")
  engine.repo.write({ "plan.md": `${PLAN}\nNever on a Sunday.\n` })
  await engine.resume(settings)
  const run = await engine.resume(settings)
  expect(run.findings.at(-1)).toMatchObject({ severity: "blocker", lead: { title: "Never on a Sunday." } })
})

sandboxTest("a command cannot read the rounds' files, wherever they lie", async () => {
  await using engine = await openEngine()
  await using elsewhere = await openEngine()
  const folder = join(elsewhere.repo.home, "rounds")
  engine.model.scripts.critic = turns(
    reply([tool("run_command", { command: `grep -r "" ${folder}; echo ran` })]),
    answer(QUEUE),
  )
  const review = () =>
    runJson(engine.repo, ["plan.md", "--workflow", "debate", "--artifacts", folder], { env: engine.model.env })
  await review()
  await review()
  expect(engine.model.calls.at(-1).results).toContain("ran")
  expect(engine.model.calls.at(-1).results).not.toContain(QUEUE.input.title)
})

const CENTS = finding({ title: "The unit is wrong", path: "src/invoice.ts", quote: "cents" })
const COMMIT = { workflow: "code", fix: true, commit: true }

async function reviewBranch(engine) {
  engine.repo.git("switch", "--quiet", "--create", "work")
  engine.repo.commit({ "src/invoice.ts": "export const cents = 10\n// wrong\n" })
  engine.model.scripts.logic = [answer(CENTS)]
  engine.model.scripts.fixer = fixer([CENTS, "// wrong", "// first"])
  return engine.review(COMMIT, { target: await resolveDiff(engine.repo.root) })
}

test("a fix after an undo gets a commit of its own", async () => {
  await using engine = await openEngine()
  await reviewBranch(engine)
  await undoRun(engine.store, undefined, { keepMyEdits: false })
  engine.model.scripts.fixer = fixer([CENTS, "export const", "// second\nexport const"])
  const run = await engine.resume(COMMIT)
  expect([run.status, run.commits.length]).toEqual(["passed", 2])
  expect(engine.repo.git("show", "HEAD:src/invoice.ts")).toContain("// second")
})

test("a commit that a resume without --fix passed over is made by the next one", async () => {
  await using engine = await openEngine()
  await reviewBranch(engine)
  cutAfter(engine, "written")
  engine.repo.git("reset", "--quiet", "HEAD~")
  expect((await engine.resume()).commits).toEqual([])
  expect((await engine.resume(COMMIT)).commits).toHaveLength(1)
  expect(engine.repo.git("status", "--porcelain")).toBe("")
})
