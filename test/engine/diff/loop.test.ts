import { expect, test } from "bun:test"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { resolveDiff } from "../../../src/engine/diff/resolve.ts"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { findRun, loadRun } from "../../../src/engine/storage/runs.ts"
import { cutEverywhere } from "../../support/cut-the-log.ts"
import { like, openEngine, rowOf } from "../../support/engine.ts"
import { answer, finding, fixer, reply, tool, turns, verdict } from "../../support/model-server.ts"
import { BUGS, FIXES, head, lines, PASTED, stillThere, withIdentity, ZERO } from "./change.ts"

const MENDS = { logic: (call) => answer(...stillThere(call)), verifier: [verdict("confirmed")], fixer: fixer(...FIXES) }

async function branch(scripts, files = BUGS, before = {}) {
  const engine = await openEngine(scripts, before)
  withIdentity(engine.repo)
  engine.repo.git("switch", "-qc", "feature")
  engine.repo.commit(files, "Add the search")
  const review = async (settings = {}, wanted = {}) =>
    engine.review({ workflow: "code", ...settings }, { target: await resolveDiff(engine.repo.root, wanted) })
  const asked = (role) => engine.model.calls.filter((call) => call.role === role)
  return { ...engine, review, asked, code: () => Object.keys(BUGS).map(engine.repo.read).join("") }
}

test.each([
  [{ "a.ts": lines(99) }, ["logic"]],
  [{ "a.ts": lines(100) }, ["logic", "design"]],
  [{ "a.ts": "a\n", "b.ts": "b\n", "c.ts": "c\n" }, ["logic", "design"]],
  [{ "a.ts": lines(500) }, ["logic", "design"]],
  [{ "a.ts": lines(501) }, ["logic", "design", "spec"]],
])("size picks the reviewers (%#)", async (files, roles) => {
  await using engine = await branch({}, files)
  const run = await engine.review()
  expect([run.status, run.rounds[0].slots.map(({ role }) => role)]).toEqual(["passed", roles])
})

test("the focus fits the diff", async () => {
  await using engine = await branch({}, { "migrations/1.sql": "DROP TABLE a;\n", "Page.tsx": "<p />\n" })
  await engine.review()
  expect(engine.asked("logic")[0].text.match(/Focus on \w+/g)).toEqual(["Focus on database", "Focus on UI"])
})

test("logic covers for the reviewers that have no slot", async () => {
  await using engine = await branch({})
  for (const depth of ["light", "standard", "deep"]) await engine.review({ depth })
  expect(engine.asked("logic").map(({ text }) => text.match(/`duplication`|`tests`/g))).toEqual([
    ["`duplication`", "`tests`"],
    ["`tests`"],
    null,
  ])
})

test("agents cannot open a secret that only its text or its old name gives away", async () => {
  const reads = ["deploy", "settings.txt", "src/invoice.ts"].map((path) => tool("read_file", { path }))
  const logic = turns(reply([...reads, tool("search", { pattern: "hunter" })]), answer())
  await using engine = await branch({ logic }, BUGS, { ".env": "KEY=hunter2\n" })
  engine.repo.git("mv", ".env", "settings.txt")
  engine.repo.write({ deploy: "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n" })
  await engine.review()
  const { results } = engine.asked("logic")[1]
  expect(results).toContain("cents = 100")
  expect(results).not.toContain("hunter2")
})

test("a large diff is split, every line is read, and one failed part is no pass", async () => {
  const files = { "a.ts": lines(6000, "alpha"), "b.ts": lines(3000, "beta") }
  const design = (call) => (call.text.includes("beta2999") ? reply(["Fine."], { stop: "end_turn" }) : answer())
  await using engine = await branch({ design }, files)
  expect((await engine.review()).status).toBe("error")
  const read = engine.asked("logic").flatMap(({ text }) => text.match(/(?<=\t\+).*/g))
  expect(engine.asked("logic").length).toBe(3)
  expect(read.sort()).toEqual(Object.values(files).join("").trim().split("\n").sort())
  expect(engine.asked("spec").length).toBe(1)
})

test("findings are placed: in the diff, on a removed line, or outside", async () => {
  const inside = finding({ title: "The new value is wrong", path: "b/a.ts", quote: "value40 = 4000" })
  const removed = finding({ title: "Ownership is no longer checked", path: "a.ts", quote: "requireOwner(user)" })
  const far = finding({ title: "An old constant is misnamed", path: "a.ts", quote: "value20 = 20" })
  const other = finding({ title: "Cents are assumed", path: "src/invoice.ts", quote: "cents = 100" })
  const scripts = { logic: [answer(inside, removed, far, other)], verifier: [verdict("confirmed")] }
  const after = lines(50).replace("value40 = 40", "value40 = 4000")
  await using engine = await branch(scripts, { "a.ts": after }, { "a.ts": `requireOwner(user)\n${lines(50)}` })
  const run = await engine.review()
  const placed = [inside, removed, far, other].map((call) => rowOf(run, call).lead)
  expect(placed.map(({ path, line, quoteStanding, outsideDiff }) => [path, line, quoteStanding, outsideDiff])).toEqual([
    ["a.ts", 41, "holds", false],
    ["a.ts", 1, "holds", false],
    ["a.ts", 21, "holds", true],
    ["src/invoice.ts", 1, "holds", true],
  ])
})

test("agents read an old range as it was, and it cannot be fixed", async () => {
  const logic = turns(reply([tool("read_file", { path: "src/invoice.ts" })]), answer())
  await using engine = await branch({ logic })
  engine.repo.commit({ "src/invoice.ts": "export const cents = 1\n" })
  const range = "main..HEAD~1"
  expect((await engine.review({}, { range })).status).toBe("passed")
  expect(engine.asked("logic")[1].results).toContain("cents = 100")
  await expect(engine.review({ fix: true }, { range })).rejects.toThrow("not what is checked out")
})

test("edits that collide are redone in turn, and both land", async () => {
  const shared = like(PASTED, { path: "src/wait.ts" })
  const edits = (call) =>
    call.text.includes("timeout = 30")
      ? fixer([shared, "timeout = 30", "timeout = 30 // safe"], FIXES[1])(call)
      : fixer(FIXES[0], [shared, "timeout = 0", "timeout = 0 // safe"])(call)
  await using engine = await branch({ ...MENDS, fixer: edits })
  expect((await engine.review({ fix: true })).status).toBe("passed")
  expect(engine.code()).toContain("timeout = 30 // safe")
  expect(engine.asked("fixer").length).toBe(3)
})

test("a fix that takes the whole change back is no pass", async () => {
  const files = { "src/wait.ts": BUGS["src/wait.ts"] }
  const before = { "src/wait.ts": files["src/wait.ts"].replace("timeout = 0", "timeout = 30") }
  await using engine = await branch(MENDS, files, before)
  expect(await engine.review({ fix: true })).toMatchObject({
    status: "error",
    reason: expect.stringContaining("The edits have left no change"),
  })
  engine.repo.write({ "b.ts": "b\n" })
  expect((await engine.resume({ fix: true })).status).toBe("passed")
})

test("a run that is cut after any event resumes to the same code", async () => {
  await using engine = await branch(MENDS)
  const whole = await engine.review({ fix: true })
  expect([whole.status, whole.rounds[1].slots.map(({ name }) => name)]).toEqual(["passed", ["logic", "fix-review"]])
  await cutEverywhere(engine, whole, { fix: true }, engine.code)
}, 120_000)

test.each([undefined, "main..HEAD"])("--commit holds just the round's edits (range %s)", async (range) => {
  await using engine = await branch(MENDS)
  const { repo } = engine
  repo.write({ "staged.ts": "s\n", "src/invoice.ts": "unstaged\n" })
  repo.git("add", "staged.ts")
  const status = repo.git("status", "--porcelain")
  expect((await engine.review({ fix: true, commit: true }, { range })).status).toBe("passed")
  expect(repo.git("log", "--format=%s", "--name-only", "-1")).toBe(
    "Fix the findings of review round 1\n\nsrc/find.ts\nsrc/wait.ts\n",
  )
  expect(repo.git("status", "--porcelain")).toBe(status)
  expect(engine.asked("logic")[1].text).not.toContain(ZERO.input.title)
})

test("--commit leaves the user's own work in an edited file as it was, staged or not", async () => {
  await using engine = await branch(MENDS)
  const { repo } = engine
  repo.write({ "src/wait.ts": `// staged\n${BUGS["src/wait.ts"]}` })
  repo.git("add", "src/wait.ts")
  repo.write({ "src/wait.ts": `// unstaged\n${repo.read("src/wait.ts")}` })
  await engine.review({ fix: true, commit: true })
  const added = (...args) => repo.git("diff", ...args, "--", "src/wait.ts").match(/^[+-](?![+-]).*/gm)
  expect(added("HEAD^!")).toEqual(["-export const timeout = 0", "+export const timeout = 30"])
  expect([added("--cached"), added()]).toEqual([["+// staged"], ["+// unstaged"]])
})

test("--commit says which edits lie in uncommitted work, and commits the rest", async () => {
  await using engine = await branch(MENDS, { "src/wait.ts": BUGS["src/wait.ts"] })
  engine.repo.write(BUGS)
  const run = await engine.review({ fix: true, commit: true })
  expect([run.status, run.caveats]).toEqual(["passed", [expect.stringContaining("src/find.ts are not committed")]])
  expect(engine.repo.git("status", "--porcelain")).toBe("?? src/find.ts\n")
  expect(engine.repo.git("log", "-1")).not.toContain(PASTED.input.title)
})

test("a kill between the commit and its record makes no second commit", async () => {
  await using engine = await branch(MENDS)
  const { id } = await engine.review({ fix: true, commit: true })
  const made = head(engine.repo)
  const { file } = findRun(engine.store, id)
  writeFileSync(file, readFileSync(file, "utf8").replace(/[^\n]*"type":"committed".*/s, ""))
  engine.repo.git("read-tree", "HEAD^")
  expect((await engine.resume({ fix: true })).commits).toEqual([made])
  expect([head(engine.repo), engine.repo.git("status", "--porcelain")]).toEqual([made, ""])
})

test("a stored run of code from format 1 still opens", () => {
  const { run } = loadRun(join(import.meta.dir, "../../fixtures/run-format-1-diff.jsonl"))
  expect([outcomeOf(run).status, run.current.diff.files.length, run.commits[0]?.length]).toEqual(["passed", 2, 40])
})
