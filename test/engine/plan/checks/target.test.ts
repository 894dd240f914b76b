import { expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { resolvePlan } from "../../../../src/engine/plan/resolve.ts"
import { planTarget } from "../../../../src/engine/plan/target.ts"
import { makeRepo, type Repo } from "../../../support/repo.ts"

async function open({ root }: Repo, path = "plan.md") {
  const target = planTarget(root, await resolvePlan(path, { cwd: root, root, spec: null }))
  const snapshot = await target.read()
  return { check: () => target.check(snapshot), context: (hidden?: string[]) => target.context(snapshot, hidden) }
}

test("named files come before the plan and hints after it, so that an edit spares the first block", async () => {
  const plan = "Edit `src/b.ts` and `src/a.ts`. A helper such as `src/maybe.ts` would do.\n"
  await using repo = await makeRepo({ "plan.md": plan, "src/a.ts": "first\n", "src/b.ts": "second\n", "src/c.ts": "x" })
  const [files, text, ...more] = await (await open(repo)).context()
  expect(files).toEndWith('<file path="src/a.ts">\n1\tfirst\n</file>\n\n<file path="src/b.ts">\n1\tsecond\n</file>')
  expect([text, more]).toEqual([expect.stringContaining("- plan.md:1: src/maybe.ts is not in the repository"), []])
  repo.write({ "plan.md": `Read \`src/a.ts\` first.\n\n${plan}` })
  expect((await (await open(repo)).context())[0]).toBe(files)
})

test("secrets, ignored and hidden files, and links that lead out are never sent", async () => {
  await using repo = await makeRepo({
    "plan.md": "Edit `config/prod.env`, `config/secrets.json`, `src/local.ts`, `notes/old.md` and `src/link.ts`.",
    ".gitignore": "local.ts",
    ...Object.fromEntries(
      ["config/prod.env", "config/secrets.json", "src/local.ts", "notes/old.md", "../out.ts"].map((path) => [
        path,
        "PRIVATE",
      ]),
    ),
  })
  symlinkSync(join(repo.home, "out.ts"), join(repo.root, "src/link.ts"))
  expect((await (await open(repo)).context([join(repo.root, "notes")])).join()).not.toContain("PRIVATE")
})

test("named files keep to a budget, and a long one shows the cited lines", async () => {
  const names = Array.from({ length: 20 }, (_, at) => `src/part${at}.ts`)
  await using repo = await makeRepo({
    "plan.md": `Edit \`src/long.ts:3000\`.\n\n${names.map((name) => `- \`${name}\`\n`).join("")}`,
    "src/long.ts": "some line\n".repeat(5000),
    ...Object.fromEntries(names.map((name) => [name, "some line\n".repeat(800)])),
  })
  const [files = ""] = await (await open(repo)).context()
  expect(files).toContain("3000\tsome line")
  expect(files.length).toBeWithin(30_000, 50_000)
})

test("a feature folder is one plan, held against its spec", async () => {
  await using repo = await makeRepo({
    "src/export.ts": "",
    "specs/001-retry/spec.md": "- **FR-001**: Retry.\n- **FR-002**: Alert.\n",
    "specs/001-retry/plan.md": "Create `src/retry.ts`. See [the spec](./spec.md) and [this](../../src/export.ts).\n",
    "specs/001-retry/tasks.md": "- [ ] T001 Update `src/retry.ts`. Covers: FR-001\n",
  })
  expect(await (await open(repo, "specs/001-retry")).check()).toMatchObject([
    { subject: "FR-002", path: "specs/001-retry/tasks.md" },
  ])
})

const PLAN =
  "# Café\n\n## Task 1: Edit\n\n- Modify `src/exporter.ts`, then run `npm run smoek`.\n- Depends on Task 4.\n"

test.each([
  ["a byte-order mark and CRLF", `\ufeff${PLAN.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${PLAN}`, "utf16le")],
  ["Windows-1252", Buffer.from(PLAN, "latin1")],
  ["front matter and a title", `---\nowner: me\n---\nDraft\n\n${PLAN}`],
  ["setext headings", PLAN.replace(/## (.*)/, "$1\n---")],
  ["no markup", PLAN.replace(/[#`] ?(?=[CTsn])|`/g, "")],
  ["tabs", PLAN.replaceAll(" ", "\t")],
  ["non-breaking spaces", PLAN.replaceAll(" ", "\u00a0")],
  ["curly quotes", PLAN.replace(/`(.*?)`/g, "“$1”")],
  ["backslashes", PLAN.replace("/", "\\")],
])("a plan saved with %s gives the same findings", async (_, saved) => {
  await using repo = await makeRepo(
    { "plan.txt": saved, "src/export.ts": "", "package.json": '{"scripts":{"smoke":""}}' },
    { git: false },
  )
  const findings = await (await open(repo, "plan.txt")).check()
  expect(findings.map(({ subject, repair }) => `${subject} ${repair.length}`)).toEqual([
    "src/exporter.ts 1",
    "smoek 1",
    "Task 4 0",
  ])
})
