import { expect, test } from "bun:test"
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { runCli, runJson } from "../support/cli.ts"
import { cutEverywhere } from "../support/cut-the-log.ts"
import { openEngine, PLAN, QUEUE, QUEUE_FIX } from "../support/engine.ts"
import { answer, fixer, tool, turns } from "../support/model-server.ts"

const TASK = "Mail the statements"
const writes = (path, text = PLAN) => tool("propose_edit", { finding: "", path, old: "", new: text })
const asks = (question) => tool("ask_user", { question, options: ["Monthly", "Weekly"] })
const draft = (engine, ...args) => runJson(engine.repo, ["draft", TASK, ...args], { env: engine.model.env })
const resume = (engine, ...args) => runJson(engine.repo, ["resume", ...args], { env: engine.model.env })

test("a draft goes into a new folder and is reviewed without the author's words", async () => {
  await using engine = await openEngine({ author: [answer("My private doubts.", writes("plans/mail.md"))] })
  expect(await draft(engine, "--out", "plans/mail.md")).toMatchObject({
    status: "passed",
    workflow: "skeptic",
    tier: "T2",
  })
  expect(engine.repo.read("plans/mail.md")).toBe(PLAN)
  expect(engine.model.asked("author")[0].text).toContain(TASK)
  for (const hidden of ["private doubts", TASK]) expect(engine.model.asked("skeptic")[0].text).not.toContain(hidden)
})

test("the author may write nowhere else", async () => {
  await using engine = await openEngine({ author: turns(answer(writes("src/invoice.ts")), answer(writes("new.md"))) })
  expect((await draft(engine, "--out", "new.md", "--workflow", "plan")).status).toBe("passed")
  expect(engine.repo.git("status", "--porcelain")).toBe("?? new.md\n")
})

test("a file is replaced only with --force, and undo brings it back", async () => {
  await using engine = await openEngine({ author: [answer(writes("plan.md", "# New\n\nDo it.\n"))] })
  const refused = await runCli(engine.repo, ["draft", TASK, "--out", "plan.md"], { env: engine.model.env })
  expect([refused.code, refused.stderr.includes("--force"), engine.model.calls]).toEqual([2, true, []])
  await draft(engine, "--out", "plan.md", "--force")
  expect(engine.plan()).toBe("# New\n\nDo it.\n")
  await runCli(engine.repo, ["undo"])
  expect(engine.plan()).toBe(PLAN)
})

test("a file that appears while the author works is kept, and so is the draft", async () => {
  await using engine = await openEngine({
    author: () => answer(() => engine.repo.write({ "new.md": "Mine.\n" }), writes("new.md")),
  })
  expect(await draft(engine, "--out", "new.md")).toMatchObject({
    status: "error",
    reason: expect.stringContaining("Move it"),
  })
  renameSync(join(engine.repo.root, "new.md"), join(engine.repo.root, "mine.md"))
  expect((await resume(engine)).status).toBe("passed")
  expect([engine.repo.read("mine.md"), engine.repo.read("new.md"), engine.model.asked("author").length]).toEqual([
    "Mine.\n",
    PLAN,
    1,
  ])
})

test("questions are answered through a file, a few at a time, and end up under Decisions", async () => {
  await using engine = await openEngine({
    author: [answer(asks("How often?"), asks("And reminders?")), answer(writes("new.md"))],
  })
  const paused = await draft(engine, "--out", "new.md")
  expect(paused).toMatchObject({ code: 3, questions: [{ question: "How often?" }, {}] })
  expect(existsSync(join(engine.repo.root, "new.md"))).toBe(false)
  const fillIn = (words) =>
    writeFileSync(
      paused.questions_file,
      readFileSync(paused.questions_file, "utf8")
        .replace(/^Answer: $/m, `Answer: ${words}`)
        .replaceAll("\n", "\r\n"),
    )
  fillIn("2")
  expect((await resume(engine)).questions).toMatchObject([{ question: "And reminders?" }])
  fillIn("None at all,\nfor now")
  expect(await resume(engine)).toMatchObject({ status: "passed", questions_file: null })
  expect(engine.repo.read("new.md")).toEndWith(
    "- How often? Decided: Weekly\n- And reminders? Decided: None at all, for now\n",
  )
  expect(engine.model.asked("author")[1].text).toContain("Answer: Weekly")
})

test("an author that writes nothing pauses the run, and tries again on resume", async () => {
  await using engine = await openEngine({ author: [answer(), answer(writes("new.md"))] })
  expect(await draft(engine, "--out", "new.md")).toMatchObject({ status: "paused", pause: { reason: "stuck" } })
  expect((await resume(engine)).status).toBe("passed")
})

test.each([
  [["draft", TASK], "--out"],
  [["draft", " ", "--out", "new.md"], "task is empty"],
  [["draft", TASK, "--out", "src"], "not a file"],
  [["draft", TASK, "--out", "plan.md/new.md"], "not a folder"],
  [["draft", TASK, "--out", "new.md"], "needs a model"],
])("%j is refused", async (args, cause) => {
  await using engine = await openEngine()
  expect(await runCli(engine.repo, args)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
})

test("the log can be cut anywhere", async () => {
  await using engine = await openEngine({
    classifier: () => answer(tool("report_tier", { tier: "T1" })),
    author: () => answer(writes("new.md")),
    skeptic: (call) =>
      call.text.includes("in an array") ? answer({ ...QUEUE, input: { ...QUEUE.input, path: "new.md" } }) : answer(),
    fixer: fixer([{ input: { ...QUEUE.input, path: "new.md" } }, QUEUE_FIX[1], QUEUE_FIX[2]]),
  })
  const settings = { workflow: "skeptic", fix: true }
  const target = { kind: "plan", path: "new.md", spec: null }
  const run = await engine.review(settings, { target, authoring: { role: "author", task: TASK, replaces: null } })
  expect([run.status, run.rounds.length]).toEqual(["passed", 2])
  await cutEverywhere(engine, run, settings, () => engine.repo.read("new.md"))
}, 60_000)

const amends = (old, text) => tool("propose_edit", { finding: "", path: "new.md", old, new: text })

test.each([
  ["in parts", [writes("new.md", "## Risks\nNone.\n")], `${PLAN}\n## Risks\nNone.\n`],
  ["twice", [writes("new.md", "# Better\n\nDo it.\n")], "# Better\n\nDo it.\n"],
  ["and then amended", [amends("by mail", "by post")], PLAN.replace("by mail", "by post")],
])("a plan that is sent %s arrives as it was meant", async (_, more, expected) => {
  await using engine = await openEngine({ author: [answer(writes("new.md"), ...more)] })
  await draft(engine, "--out", "new.md")
  expect(engine.repo.read("new.md")).toBe(expected)
})

async function answerInFile(engine, change) {
  const { questions_file: file } = await draft(engine, "--out", "new.md")
  const text = change(readFileSync(file, "utf8"))
  writeFileSync(file, text)
  const done = await runCli(engine.repo, ["resume"], { env: engine.model.env })
  return { ...done, isKept: existsSync(file) && readFileSync(file, "utf8") === text }
}
const ASKS_ONCE = { author: [answer(asks("How often, café?")), answer(writes("new.md"))] }

test.each([
  ["in bold", (text) => text.replace(/^Answer: /m, "**Answer:** 2."), "Weekly"],
  ["respaced", (text) => `${text.replaceAll(" ", "\u00a0").normalize("NFD")}２`, "Weekly"],
  ["with a heading in it", (text) => `${text}Daily\n## But\nnot on Sundays`, "Daily But not on Sundays"],
])("an answer %s is read", async (_, change, decided) => {
  await using engine = await openEngine(ASKS_ONCE)
  expect((await answerInFile(engine, change)).code).toBe(0)
  expect(engine.repo.read("new.md")).toEndWith(`Decided: ${decided}\n`)
})

test.each([
  ["without its label", (text) => text.replace(/^Answer: /m, "Daily"), 'after "Answer:"'],
  ["as a tick", (text) => text.replace("2. Weekly", "2. [x] Weekly"), 'after "Answer:"'],
  ["under a changed heading", (text) => `${text.replace("often", "rarely")}2`, "no question of this run"],
  ["in place of the file", () => "Daily\n", "no heading of its own"],
  ["whose heading was deleted", (text) => `${text}2\n\nAnswer: By post`, "no heading of its own"],
])("an answer %s is refused, and kept", async (_, change, cause) => {
  await using engine = await openEngine(ASKS_ONCE)
  expect(await answerInFile(engine, change)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
    isKept: true,
  })
})
