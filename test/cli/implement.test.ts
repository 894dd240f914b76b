import { expect, test } from "bun:test"
import { readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { runCli, runJson } from "../support/cli.ts"
import { openEngine, PLAN } from "../support/engine.ts"
import { answer, finding, fixer, reply, tool, turns } from "../support/model-server.ts"

const edit = (path, old, text) => tool("propose_edit", { finding: "", path, old, new: text })
const CODE = answer(edit("src/mail/queue.ts", "", "export const queue = []\n"), edit("src/invoice.ts", "100", "1000"))
const implement = (engine, ...args) =>
  runJson(engine.repo, ["implement", "plan.md", ...args], { env: engine.model.env })
const refusal = async (engine, ...args) => {
  const { code, stderr } = await runCli(engine.repo, ["implement", "plan.md", ...args], { env: engine.model.env })
  expect([code, engine.model.asked("coder"), engine.repo.git("branch", "--format=%(refname:short)")]).toEqual([
    2,
    [],
    "main\n",
  ])
  return stderr
}

test("only the text that passed is implemented", async () => {
  await using engine = await openEngine()
  expect(await refusal(engine)).toContain("has not been reviewed")
  await engine.review()
  engine.repo.write({ "plan.md": `${PLAN}More.\n` })
  expect(await refusal(engine)).toContain("changed since")
})

test("the code goes into a new worktree and branch, and is held against the plan", async () => {
  await using engine = await openEngine({ coder: () => CODE })
  await engine.review()
  const { status, worktree, target } = await implement(engine)
  expect([status, worktree]).toEqual(["passed", `${engine.repo.root}-send-statements-by-mail`])
  expect(target.files).toEqual(["src/invoice.ts", "src/mail/queue.ts"])
  expect(readFileSync(join(worktree, "src/invoice.ts"), "utf8")).toContain("1000")
  expect(engine.repo.git("status", "--porcelain")).toBe("")
  for (const role of ["coder", "spec"]) expect(engine.model.asked(role)[0].text).toContain("Queue the mail")
  expect((await implement(engine)).worktree).toBe(`${worktree}-2`)
})

test("with --commit and --fix the code and each round's fixes are commits on the branch", async () => {
  const lost = finding({ title: "The queue is lost", path: "src/mail/queue.ts", quote: "queue = []" })
  await using engine = await openEngine({ coder: [CODE], spec: [answer(lost)], fixer: fixer([lost, "[]", "table()"]) })
  await engine.review()
  expect((await implement(engine, "--commit", "--fix", "--branch", "mail")).status).toBe("passed")
  expect(engine.repo.git("log", "--format=%s", "main..mail")).toBe(
    "Fix the findings of review round 1\nSend statements by mail\n",
  )
})

test("a coder that failed is resumed from the repository, in the same worktree, on the text that passed", async () => {
  await using engine = await openEngine({ coder: [reply([], { status: 400 }), CODE] })
  await engine.review()
  const failed = await implement(engine)
  expect([failed.status, failed.next[0].command]).toEqual(["error", `review-tui resume ${failed.run}`])
  engine.repo.write({ "plan.md": `${PLAN}Drop the database.\n` })
  const resume = () => runCli(engine.repo, ["resume"], { env: engine.model.env })
  expect((await resume()).stdout).toContain(`The code is in ${failed.worktree}`)
  for (const role of ["coder", "spec"]) expect(engine.model.asked(role).at(-1).text).not.toContain("Drop the database")
  rmSync(failed.worktree, { recursive: true })
  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining("is gone") })
})

test("the coder cannot write outside the worktree, and no code is no pass", async () => {
  await using engine = await openEngine({
    coder: () => answer(edit(join(engine.repo.root, "plan.md"), "by mail", "by fax"), edit("../repo/new.ts", "", "1")),
  })
  await engine.review()
  expect((await implement(engine)).status).toBe("paused")
  expect(engine.repo.git("status", "--porcelain")).toBe("")
})

test.each([
  [["--branch", "main"], "exists"],
  [["--branch", "a..b"], "no valid name"],
  [["--worktree", "inside"], "inside the repository"],
  [["--worktree", "../.gitconfig/code"], "No worktree could be made"],
  [["--reviewers", "nobody"], "no reviewer"],
])("%j is refused, and leaves no branch behind", async (args, cause) => {
  await using engine = await openEngine()
  await engine.review()
  expect(await refusal(engine, ...args)).toContain(cause)
})

test("the coder can amend or rewrite a file that it has created", async () => {
  await using engine = await openEngine({
    coder: [
      answer(
        edit("a.ts", "", "one\n"),
        edit("b.ts", "", "old\n"),
        edit("./a.ts", "one", "two"),
        edit("b.ts", "", "new\n"),
      ),
    ],
  })
  await engine.review()
  const { worktree } = await implement(engine)
  expect(["a.ts", "b.ts"].map((name) => readFileSync(join(worktree, name), "utf8"))).toEqual(["two\n", "new\n"])
})

test("the report names each edit that was refused and not made good", async () => {
  await using engine = await openEngine({
    coder: turns(
      answer(edit("lib", "", "1\n"), edit("lib/a.ts", "", "2\n"), edit("src/invoice.ts", "absent", "1000")),
      answer(edit("src/invoice.ts", "100", "1000")),
    ),
  })
  await engine.review()
  const { caveats } = await implement(engine)
  expect(caveats.filter((text) => text.includes("could not be made"))).toEqual([
    "The coder's last edit to lib/a.ts could not be made.",
  ])
})
