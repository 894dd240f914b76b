import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { BUGS, FIXES, lines, stillThere, ZERO } from "../engine/diff/change.ts"
import { ENTRY } from "../support/cli.ts"
import { answer, fixer, reply, tool, turns, verdict } from "../support/model-server.ts"
import { story } from "./story.ts"

const FINDS = { logic: (call) => answer(...stillThere(call)), verifier: [verdict("confirmed")] }
const states = (report) => Object.fromEntries(report.findings.map(({ path, state }) => [path, state]))

async function onBranch(scripts, files = BUGS) {
  const it = await story(scripts)
  it.repo.git("switch", "-qc", "feature")
  it.repo.commit(files)
  return it
}

test("--staged shows the index to reviewers and their look-ups, and leaves it as it was", async () => {
  const looks = reply([tool("read_file", { path: "src/a.ts" }), tool("search", { pattern: "const" })])
  await using it = await story({ logic: turns(looks, answer()) })
  expect((await it.run(["diff", "--staged"])).stderr).toContain("nothing is staged")
  it.repo.write({ "src/a.ts": "const staged = 1\n" })
  it.repo.git("add", "src/a.ts")
  it.repo.write({ "src/a.ts": "const later = 1\n", "src/b.ts": "const later = 2\n" })
  const status = it.repo.git("status", "--porcelain")
  const report = await it.json(["diff", "--staged", "--focus", "Mind the quota"])
  expect(report).toMatchObject({ status: "passed", target: { files: ["src/a.ts"], staged: true, head: null } })
  const { text, results } = it.model.calls.at(-1)
  expect(text).toContain("Mind the quota")
  expect(results).toContain("src/a.ts:1: const staged")
  expect(text + results).not.toContain("const later")
  expect(it.repo.git("status", "--porcelain")).toBe(status)
  expect((await it.run(["diff", "--staged", "--fix"])).stderr).toContain("leave out --staged")
  expect((await it.run(["diff", "--staged", "HEAD^!"])).code).toBe(2)

  it.repo.git("add", "--all")
  expect((await it.json(["resume"])).target.files).toEqual(["src/a.ts", "src/b.ts"])
})

test("as a pre-commit hook, --staged reviews exactly what is being committed", async () => {
  await using it = await story(FINDS, { "src/wait.ts": "\n", "src/other.ts": "\n" })
  it.repo.write({ ".git/hooks/pre-commit": `#!/bin/sh\nexec '${ENTRY}' diff --staged\n` })
  chmodSync(join(it.repo.root, ".git/hooks/pre-commit"), 0o755)
  const commit = (...args) =>
    Bun.spawn(["git", "commit", "-qm", "Work", ...args], {
      cwd: it.repo.root,
      env: { ...it.repo.env, ...it.model.env },
      stderr: "ignore",
    }).exited
  it.repo.write({ "src/wait.ts": BUGS["src/wait.ts"], "src/other.ts": "export {}\n" })
  expect(await commit("-a")).toBe(1)
  expect(await it.json(["resume"])).toMatchObject({ status: "blocked", findings: [{ title: ZERO.input.title }] })
  it.repo.git("add", "src/wait.ts")
  expect(await commit("src/other.ts")).toBe(0)
  expect(await commit()).toBe(1)
  it.repo.git("reset", "-q")
  expect(await commit("--amend")).toBe(0)
})

test.each([1, 4])("each of %i left-out files is named once", async (amount) => {
  const names = Array.from({ length: amount }, (_, at) => `docs/page${at}.md`)
  await using it = await onBranch(
    {},
    { "src/ok.ts": "export {}\n", ...Object.fromEntries(names.map((name) => [name, "Hi\n"])) },
  )
  const { stdout, stderr } = await it.run(["diff", "--exclude", "docs/"])
  expect(`${stdout}${stderr}`.match(/docs\/page\d\.md/g)).toEqual(names)
})

test("globs from flags and configuration leave files out, and every format says so beside the verdict", async () => {
  await using it = await onBranch(FINDS, { ...BUGS, "src/ok.ts": "export {}\n", "docs/a.md": "Hi\n" })
  const report = await it.json(["diff", "--include", "src", "--exclude", "{wait,find}.ts"])
  expect(report).toMatchObject({ status: "passed", target: { files: ["src/ok.ts"], include: ["src"] } })
  expect(report.target.omitted.map(({ why }) => why)).toEqual([
    "not included",
    ...Array(2).fill("excluded by {wait,find}.ts"),
  ])
  for (const format of ["text", "markdown", "json"]) {
    expect((await it.run(["report", "--format", format])).stdout).toContain("a partial review")
  }
  await using terminal = await it.open(["diff", "--include", "ok.ts"])
  await terminal.see("a partial review (only ok.ts)")
  expect((await it.run(["diff", "--include", "nosuch"])).stderr).toContain("every changed file is left out")

  it.repo.write({ ".review-tui/config.toml": '[diff]\nexclude = ["docs/", "*.toml"]\n' })
  expect((await it.json(["diff", "--exclude", "find.ts"])).target.files).toEqual([
    ".review-tui/config.toml",
    "src/ok.ts",
    "src/wait.ts",
  ])
})

test("--since-last reviews the changed files, and keeps the open findings until they are fixed", async () => {
  await using it = await onBranch(FINDS)
  const first = await it.json(["diff", "--since-last"])
  const asked = it.model.calls.length
  expect(await it.json(["diff", "--since-last"])).toMatchObject({ run: first.run, status: "blocked" })
  expect(it.model.calls).toHaveLength(asked)

  it.repo.commit({ "src/new.ts": "export {}\n" })
  const second = await it.json(["diff", "--since-last"])
  expect(second).toMatchObject({ status: "blocked", target: { files: ["src/new.ts"], since: first.run } })
  expect(states(second)).toEqual({ "src/wait.ts": "accepted", "src/find.ts": "accepted" })
  expect(it.model.calls.slice(asked).map(({ role }) => role)).toEqual(["logic"])

  it.repo.write({ "src/wait.ts": lines(3), "src/find.ts": `// Moved down.\n${BUGS["src/find.ts"]}` })
  const third = await it.json(["diff", "--since-last"])
  expect(third.target.files).toEqual(["src/find.ts", "src/wait.ts"])
  expect(third.findings).toHaveLength(2)
  expect(states(third)).toEqual({ "src/wait.ts": "fixed", "src/find.ts": "accepted" })

  it.repo.write({ "src/find.ts": lines(3) })
  expect(await it.json(["diff", "--since-last"])).toMatchObject({
    status: "passed",
    target: { files: ["src/find.ts"] },
  })
})

test("a kept finding can be fixed, although its file was left out as unchanged", async () => {
  await using it = await onBranch({ ...FINDS, fixer: fixer(...FIXES) })
  await it.run(["diff"])
  it.repo.commit({ "src/new.ts": "export {}\n" })
  const report = await it.json(["diff", "--since-last", "--fix"])
  expect([report.status, report.target.files.length]).toEqual(["passed", 3])
})

test("a filtered pass does not stand for the files that it left out", async () => {
  await using it = await onBranch(FINDS, { ...BUGS, "src/ok.ts": "export {}\n" })
  expect((await it.json(["diff", "--include", "ok.ts"])).status).toBe("passed")
  expect(await it.run(["record"])).toMatchObject({ code: 2, stderr: expect.stringContaining("only part") })
  const report = await it.json(["diff", "--since-last"])
  expect([report.status, report.target.files]).toEqual(["blocked", ["src/find.ts", "src/wait.ts"]])
})

test("a reviewer with paths takes part only where a change touches them or a plan names them", async () => {
  const sql = '---\n# Where it applies.\npaths:\n  - "**/migrations/**"\n---\nCheck the locks.\n'
  await using it = await story({}, { ".review-tui/reviewers/sql.md": sql })
  const takesPart = async (files, args) => {
    it.repo.write(files)
    const from = it.model.calls.length
    await it.run(args)
    return it.model.calls.slice(from).some(({ role }) => role === "sql")
  }
  expect(await takesPart({ "src/a.ts": "export {}\n" }, ["diff"])).toBe(false)
  expect(await takesPart({}, ["diff", "--reviewers", "sql"])).toBe(true)
  expect(await takesPart({ "db/migrations/1.sql": "DROP TABLE a;\n" }, ["diff"])).toBe(true)
  expect(it.model.calls.find(({ role }) => role === "sql").text).not.toContain("Where it applies")
  expect(await takesPart({ "plan.md": "# Plan\n\nNo migrations are needed.\n" }, ["plan.md"])).toBe(false)
  expect(await takesPart({ "plan.md": "# Plan\n\nAdd a file to db/migrations.\n" }, ["plan.md"])).toBe(true)

  it.repo.write({ ".review-tui/reviewers/sql.md": "---\npaths: **/*.sql\n---\nCheck.\n" })
  expect(await it.run(["diff"])).toMatchObject({ code: 2, stderr: expect.stringContaining("sql.md") })
})
