import { expect, test } from "bun:test"
import { utimesSync } from "node:fs"
import { join, relative } from "node:path"
import { latestPlan, listPlans } from "../../../src/engine/plan/discover.ts"
import { makeRepo } from "../../support/repo.ts"

const SHARED = "../.claude/plans/brisk-heron.md"

async function latest(files, { fix = false, config = "" } = {}) {
  await using repo = await makeRepo({ "plan.md": "# Old\n", "src/a.ts": "a\n", "../shop/x": "" })
  utimesSync(join(repo.root, "plan.md"), 1, 1)
  repo.write(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace("HOME", repo.home)])))
  const env = { ...repo.env, CLAUDE_CONFIG_DIR: config && join(repo.home, config) }
  return relative(repo.root, (await latestPlan(repo.root, env, await listPlans(repo.root, env), fix)).path)
}

test("a shared plan is taken if it names this project's files", async () => {
  expect(await latest({ [SHARED]: "Modify `src/a.ts`.\n" }, { fix: true })).toBe(SHARED)
  expect(await latest({ [SHARED]: "Modify `shop/a.ts` and `package.json`.\n" })).toBe("plan.md")
})

test("a plan of unknown origin is reviewed, but not fixed", async () => {
  const files = { [SHARED]: "Create `src/new.ts`.\n" }
  expect(await latest(files)).toBe(SHARED)
  await expect(latest(files, { fix: true })).rejects.toThrow("may be another project's")
})

test("the session that wrote a plan outweighs its text", async () => {
  const session = (cwd) => ({ "../.claude/projects/p/1.jsonl": JSON.stringify({ cwd, slug: "brisk-heron" }) })
  expect(await latest({ [SHARED]: "Modify `src/a.ts`.\n", ...session("HOME/shop") })).toBe("plan.md")
  expect(await latest({ [SHARED]: "Create `new/a.ts`.\n", ...session("HOME/repo/src") }, { fix: true })).toBe(SHARED)
})

test("Claude Code's settings say where plans are, but a repository's cannot point outside it", async () => {
  expect(await latest({ "../work/plans/x.md": "# X\n" }, { config: "work" })).toBe("../work/plans/x.md")
  const settings = (plansDirectory) => JSON.stringify({ plansDirectory })
  expect(await latest({ ".claude/settings.json": settings("./notes"), "notes/x.md": "# X\n" })).toBe("notes/x.md")
  expect(await latest({ "../.claude/settings.json": settings("~/out"), "../out/x.md": "# X\n" })).toBe("../out/x.md")
  expect(await latest({ ".claude/settings.json": settings("../out"), "../out/x.md": "# X\n" })).toBe("plan.md")
})
