import { expect, test } from "bun:test"
import { symlinkSync, utimesSync } from "node:fs"
import { join } from "node:path"
import { sha256 } from "../../../src/engine/base/text/hash.ts"
import { listPlans } from "../../../src/engine/plan/discover.ts"
import { resolvePlan } from "../../../src/engine/plan/resolve.ts"
import { planTarget } from "../../../src/engine/plan/target.ts"
import { makeRepo } from "../../support/repo.ts"

const filled = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, `# About ${path}\n`]))

async function open(root: string, given: string, spec: string | null = null) {
  const ref = await resolvePlan(given, { cwd: root, root, spec })
  const target = planTarget(root, ref)
  const snapshot = await target.read()
  return { ref, target, snapshot, paths: snapshot.documents.map(({ path }) => path) }
}

test("a lone plan is just itself, with its sibling spec unless another is given", async () => {
  await using repo = await makeRepo(filled("plan.md", "design.md", "notes.md", "spec.md"), { git: false })
  const { ref, paths, snapshot } = await open(repo.root, "./plan.md")
  expect([ref.spec, paths, snapshot.sha256]).toEqual(["spec.md", ["plan.md"], sha256("# About plan.md\n")])
  expect((await open(repo.root, "plan.md", "notes.md")).ref.spec).toBe("notes.md")
  expect((await open(repo.root, "spec.md")).ref.spec).toBeNull()
})

test("a feature folder is one plan by any of its names", async () => {
  await using repo = await makeRepo(filled("specs/a/plan.md", "specs/a/tasks.md", "specs/a/spec.md"), { git: false })
  const byFolder = await open(repo.root, "specs/a/")
  const byTasks = await open(repo.root, "specs/a/tasks.md")
  expect(byFolder.ref).toEqual({ kind: "plan", path: "specs/a/plan.md", spec: "specs/a/spec.md" })
  expect(byTasks.paths).toEqual(["specs/a/tasks.md", "specs/a/plan.md"])
  expect(byTasks.snapshot.sha256).toBe(byFolder.snapshot.sha256)
  repo.write({ "specs/a/tasks.md": "Changed" })
  expect((await byFolder.target.read()).sha256).not.toBe(byFolder.snapshot.sha256)
})

test("the context holds conventions and specs first, then the numbered plan", async () => {
  const files = filled("AGENTS.md", "c/proposal.md", "c/specs/x/spec.md", "c/specs/y/spec.md")
  await using repo = await makeRepo({ ...files, "c/tasks.md": "one\n</plan>\n" }, { git: false })
  const { target, snapshot } = await open(repo.root, "c")
  const [background, plan] = await target.context(snapshot)
  expect(background).toMatch(/About AGENTS\.md.*About c\/specs\/x.*About c\/specs\/y/s)
  expect(plan).toMatch(/<(plan-\w+) path="c\/tasks\.md">\n1\tone\n2\t<\/plan>\n<\/\1>.*About c\/proposal/s)
})

test("only the plan may be edited, however its path is spelled", async () => {
  await using repo = await makeRepo(filled("docs/plan.md", "docs/spec.md"), { git: false })
  const { target, snapshot } = await open(repo.root, "docs/plan.md")
  for (const path of ["./docs/plan.md", "docs\\plan.md", "plan.md", join(repo.root, "docs/plan.md")]) {
    expect([target.canonical(path, snapshot), target.refuseEdit(path, snapshot)]).toEqual(["docs/plan.md", undefined])
  }
  expect(target.canonical("./src\\a.ts", snapshot)).toBe("src/a.ts")
  expect(target.refuseEdit("docs/spec.md", snapshot)).toContain("not part of the plan")
  repo.write(filled("plan.md"))
  expect(target.textOf("plan.md", snapshot)).toBeUndefined()
})

test("a link may lead to a document elsewhere, but never brings in a secret", async () => {
  await using repo = await makeRepo(filled("../mine.md", "../token", ".env", "specs/a/plan.md"), { git: false })
  const links = {
    "plan.md": "../mine.md",
    "env.md": ".env",
    "token.md": "../token",
    "specs/a/tasks.md": "../mine.md",
    "specs/a/spec.md": ".env",
  }
  for (const [link, to] of Object.entries(links)) symlinkSync(join(repo.root, to), join(repo.root, link))
  expect((await open(repo.root, "plan.md")).snapshot.documents).toEqual([
    { path: "plan.md", text: "# About ../mine.md\n" },
  ])
  expect((await open(repo.root, "../mine.md")).ref.path).toBe(join(repo.home, "mine.md"))
  expect(await open(repo.root, "specs/a")).toMatchObject({ paths: ["specs/a/plan.md"], ref: { spec: null } })
  for (const link of ["env.md", "token.md"]) await expect(open(repo.root, link)).rejects.toThrow("secrets")
})

test.each([
  ["./plna.md", "does not exist. Did you mean plan.md?"],
  ["plan.md/x", "does not exist"],
  ["./empty.md", "is empty"],
  ["scan.md", "is a PDF"],
  ["huge.md", "is 5.1 MB, over the limit"],
  ["pipe.md", "is a pipe"],
  ["broken.md", "is a link that leads nowhere"],
  ["docs", "is a folder with no plan"],
])("%s is refused by name", async (given, why) => {
  const bad = { "empty.md": " \n", "scan.md": "%PDF-1.7", "huge.md": "x".repeat(5 * 2 ** 20 + 1) }
  await using repo = await makeRepo({ ...filled("plan.md", "docs/a.md", "docs/b.md"), ...bad }, { git: false })
  Bun.spawnSync(["mkfifo", join(repo.root, "pipe.md")])
  symlinkSync("gone.md", join(repo.root, "broken.md"))
  await expect(open(repo.root, given)).rejects.toThrow(`${given} ${why}`)
})

test("plans are listed newest first, ignored ones and Claude Code's too", async () => {
  const plans = ["../.claude/plans/x.md", ".cursor/plans/y.md", "docs/plans/z.md", "specs/a/plan.md", "PLAN.md"]
  const others = ["README.md", "docs/planets.md", "specs/a/spec.md", "templates/plan.md", "docs/plans/README.md"]
  await using repo = await makeRepo({ ...filled(...plans, ...others), ".gitignore": ".cursor\n", "plans/e.md": "" })
  repo.write(filled("specs/a/tasks.md"))
  for (const [age, path] of [...plans, "specs/a/tasks.md"].entries()) utimesSync(join(repo.root, path), 1, 100 - age)
  expect(await listPlans(repo.root, repo.env)).toEqual(
    plans.map((path, age) => ({ path: join(repo.root, path), title: `About ${path}`, modified: (100 - age) * 1000 })),
  )
})
