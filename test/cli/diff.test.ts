import { expect, test } from "bun:test"
import { rmSync } from "node:fs"
import { join } from "node:path"
import { BUGS, FIXES, head, stillThere, ZERO } from "../engine/diff/change.ts"
import { ENTRY } from "../support/cli.ts"
import { answer, finding, fixer, reply, tool, verdict } from "../support/model-server.ts"
import { story, suggested } from "./story.ts"

const MENDS = { logic: (call) => answer(...stillThere(call)), verifier: [verdict("confirmed")], fixer: fixer(...FIXES) }

async function onBranch(scripts) {
  const it = await story(scripts)
  it.repo.git("switch", "-qc", "feature")
  it.repo.commit(BUGS)
  return { ...it, code: () => Object.keys(BUGS).map(it.repo.read) }
}

test("what cannot be reviewed gets its cause and exit 2, before any request", async () => {
  await using it = await story()
  const refuses = async (args, words) => {
    const { code, stdout, stderr } = await it.run(args)
    expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(words)])
  }
  await refuses(["diff"], "nothing to review")
  await refuses(["diff", "HEAD..HEAD"], "nothing to review")
  await refuses(["diff", "nosuch..HEAD"], '"nosuch"')
  await refuses(["diff", "plan.md"], "add --plan")
  await refuses(["diff", "HEAD..--output=x"], '"--output=x"')
  it.repo.write({ "yarn.lock": "x\n" })
  await refuses(["diff"], "yarn.lock (lock file)")
  it.repo.git("switch", "-qc", "feature")
  it.repo.commit(BUGS)
  await refuses(["diff", "--commit"], "--fix")
  await refuses(["diff", "--plan", "absent.md"], "absent.md does not exist")
  await refuses(["diff", "--reviewers", "structural"], "logic, design, spec")
  await refuses(["diff", "--repo", "src"], "is a folder of the repository")
  it.repo.git("switch", "-q", "main")
  it.repo.git("merge", "-q", "--no-ff", "--no-commit", "feature")
  await refuses(["diff"], "merge is in progress")
  rmSync(join(it.repo.root, ".git"), { recursive: true })
  await refuses(["diff"], "not a git repository")
  expect(it.model.calls).toEqual([])
})

test("review, fix by the suggested command, list and undo, across files", async () => {
  await using it = await onBranch(MENDS)
  it.repo.write({ ".env": "KEY=1\n" })
  const blocked = await it.json(["diff"], { cwd: join(it.repo.root, "src") })
  expect(blocked).toMatchObject({
    code: 1,
    target: {
      kind: "diff",
      base: head(it.repo, "main"),
      files: ["src/find.ts", "src/wait.ts"],
      omitted: [{ path: ".env", why: "may hold secrets" }],
    },
  })
  const { stdout } = await it.run(["report"])
  for (const words of ["Review of feature vs main", "Reviewed: 2 files", ".env (may hold secrets)"]) {
    expect(stdout).toContain(words)
  }
  const passed = await it.json([...suggested(blocked), "--commit"])
  expect([passed.status, passed.target.commits]).toEqual(["passed", [head(it.repo)]])
  expect((await it.run(["runs"])).stdout).toMatch(/passed.*feature vs main/)
  expect((await it.run(["undo"])).stdout).toContain("stays in the history")
  expect(it.code()).toEqual(Object.values(BUGS))
})

test("--plan reports each task, and one that is missing blocks even without a finding", async () => {
  const summary = "Task 1: done - src/wait.ts does it\nTask 2: missing - nobody is told"
  await using it = await onBranch({ spec: [reply([tool("finish", { summary })])], verifier: [verdict("confirmed")] })
  const report = await it.json(["diff", "--plan", "plan.md"])
  expect(it.model.calls.find(({ role }) => role === "spec").text).toContain("Print failures to the console.")
  expect(report).toMatchObject({
    status: "blocked",
    findings: [{ title: "Task 2 is missing: Tell someone", path: "plan.md", line: 6, outside_diff: false }],
    target: { tasks: [{ status: "done" }, { status: "missing", note: "nobody is told" }] },
  })
})

test("--plan seats spec whatever --reviewers says, and its silence on a task is told", async () => {
  await using it = await onBranch({ spec: [reply([tool("finish", { summary: "Task 1: done" })])] })
  const { caveats } = await it.json(["diff", "--plan", "plan.md", "--reviewers", "logic"])
  expect(caveats).toEqual(["The spec reviewer did not say whether task 2 is done."])
})

test("artifacts and saved reports bring no finding into a later review", async () => {
  await using it = await onBranch({ ...MENDS, logic: [answer(ZERO), answer()] })
  await it.run(["diff", "--artifacts", "reviews"])
  const formats = ["json", "markdown", "sarif", "text"]
  for (const format of formats) it.repo.write({ [format]: (await it.run(["report", "--format", format])).stdout })
  const { target } = await it.json(["diff"])
  expect([target.files, target.omitted.map(({ path }) => path)]).toEqual([["src/find.ts", "src/wait.ts"], formats])
  expect(it.model.calls.at(-1).text).not.toContain(ZERO.input.title)
})

test("output and logs that land in the repository are not reviewed", async () => {
  await using it = await onBranch({})
  const env = { ...it.repo.env, ...it.model.env, XDG_STATE_HOME: join(it.repo.root, "state") }
  const script = '"$0" diff --json >report.json 2>progress.txt'
  expect(await Bun.spawn(["sh", "-c", script, ENTRY], { cwd: it.repo.root, env }).exited).toBe(0)
  expect(JSON.parse(it.repo.read("report.json")).target.files).toEqual(["src/find.ts", "src/wait.ts"])
})

test("the TUI shows the hunk in colour, marks what is outside, and approves across files", async () => {
  const outside = finding({
    severity: "minor",
    title: "Nothing is exported",
    path: "src/backup.ts",
    quote: "export {}",
  })
  const logic = (call) => answer(...stillThere(call), ...(call.nth === 0 ? [outside] : []))
  await using it = await onBranch({ ...MENDS, logic })
  await using app = it.open(["diff"])
  await app.see("feature vs main", ZERO.input.title, "↗ Nothing is exported", /▸ 13\+ export const timeout = 0/)
  const rows = app.screen().split("\n")
  const row = rows.findIndex((text) => text.includes("▸ 13+"))
  expect(app.emulator.buffer.active.getLine(row).getCell(rows[row].indexOf("export const")).getFgColor()).toBe(5)
  app.press("G")
  await app.see("outside the diff")
  app.press("f")
  await app.see("Approve the fix 1/2", "src/wait.ts:13", "src/find.ts:13")
  expect(it.code()).toEqual(Object.values(BUGS))
  app.press("y")
  await app.see(/Passed/)
  expect(it.code().join("")).toMatch(/timeout = 30.*"SELECT \?"/s)
})

test("the TUI offers no fix for staged work, which cannot be edited", async () => {
  await using it = await story(MENDS)
  it.repo.write(BUGS)
  it.repo.git("add", "--all")
  await using app = it.open(["diff", "--staged"])
  await app.see(ZERO.input.title, /f (go on|verify \d) {2}/)
})
