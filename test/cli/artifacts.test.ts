import { expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { runCli, runJson } from "../support/cli.ts"
import { openEngine, PLAN, QUEUE, QUEUE_FIX } from "../support/engine.ts"
import { answer, fixer, reply, tool, turns } from "../support/model-server.ts"

const FILES = ["decisions.md", "diff.md", "plan.md", "questions.md", "review.md"]

test("each round's files are written, and no reviewer of this run or the next can read them", async () => {
  const pry = () => {
    const folder = `notes/${readdirSync(join(engine.repo.root, "notes"))[0]}`
    const looks = [tool("list_files", {}), tool("list_files", { path: folder }), tool("search", { pattern: "deploy" })]
    return reply([...looks, tool("read_file", { path: `${folder}/round-1/review.md` })])
  }
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    adversarial: (call) => (call.turn === 0 ? pry() : answer()),
    fixer: (call) =>
      call.nth === 0
        ? answer(tool("ask_user", { question: "Which table?", options: ["outbox"] }))
        : fixer(QUEUE_FIX)(call),
  })
  const options = { env: engine.model.env }
  await runJson(engine.repo, ["plan.md", "--fix", "--artifacts", "notes"], options)
  const { run, status } = await runJson(engine.repo, ["resume", "--fix", "--answer", "1"], options)
  await runJson(engine.repo, ["plan.md"], options)

  const read = (path) => engine.repo.read(`notes/review-run-${run}/${path}`)
  expect([status, readdirSync(join(engine.repo.root, `notes/review-run-${run}/round-2`)).sort()]).toEqual([
    "passed",
    FILES,
  ])
  expect([read("round-1/plan.md"), read("round-2/plan.md")]).toEqual([PLAN, engine.plan()])
  expect(read("round-1/review.md")).toContain(QUEUE.input.problem)
  expect(read("round-1/questions.md")).toContain("Answer: outbox")
  expect(read("round-1/decisions.md")).toContain("fixed in round 1")
  expect(read("round-1/diff.md")).toContain("+Keep unsent mail in the outbox table.")
  const seen = engine.model.calls.map((call) => call.results).join("")
  expect(seen).toContain("src/invoice.ts")
  for (const secret of ["deploy", "decisions.md"]) expect(seen).not.toContain(secret)
})

test("report writes them for a run that is over, and a bad folder is refused before any call", async () => {
  await using engine = await openEngine({ structural: turns(answer(QUEUE)) })
  const refused = await runCli(engine.repo, ["plan.md", "--artifacts", "plan.md"], { env: engine.model.env })
  expect([refused.code, engine.model.calls]).toEqual([2, []])
  const { id } = await engine.review()
  await runCli(engine.repo, ["report", "--artifacts", "../out"])
  expect(engine.repo.read(`../out/review-run-${id}/report.md`)).toContain(QUEUE.input.title)
})

test("a round's files are never taken for the newest plan", async () => {
  await using engine = await openEngine()
  const options = { env: engine.model.env }
  await runJson(engine.repo, ["plan.md", "--artifacts", "docs/plans"], options)
  expect((await runJson(engine.repo, ["--latest"], options)).target.path).toBe("plan.md")
})
