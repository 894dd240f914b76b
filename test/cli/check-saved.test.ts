import { afterAll, expect, test } from "bun:test"
import { symlinkSync } from "node:fs"
import { join } from "node:path"
import { ENTRY } from "../support/cli.ts"
import { makeRepo } from "../support/repo.ts"

const PLAN = `# Café menu

## Task 1: Store

Depends on: Task 2. Addresses: FR-1

- Modify \`src/café.ts:40\` and "src/gone.ts".
  - Run \`npm run e2e\`.

## Task 2: Route

Depends on: Task 1, Task 9. Addresses: FR-7
`
const FOUND = [
  "dependency-cycle Task 1 → Task 2 → Task 1",
  "line-past-end src/café.ts",
  "missing-path src/gone.ts",
  "missing-script e2e",
  "uncovered-requirement FR-2",
  "unknown-requirement FR-7",
  "unknown-task Task 9",
]
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")
const SAVED = {
  "clean.md": PLAN,
  "mark-and-crlf.md": `\ufeff${PLAN.replaceAll("\n", "\r\n")}`,
  "cr.md": PLAN.replaceAll("\n", "\r"),
  "utf-16.md": utf16(PLAN).swap16(),
  "windows-1252.md": Buffer.from(PLAN.replace(/"(.+)"/, "\x93$1\x94"), "latin1"),
  "front-matter.md": `---\ntitle: Menu\n---\nA title above the first heading\n\n${PLAN}`,
  "setext.md": PLAN.replace(/^## (.*)/gm, "$1\n---"),
  "plain.txt": PLAN.replace(/^#+ |`/gm, "").replace(/^(?!Task|Café)(?=.)/gm, "\t"),
  "tabs.md": PLAN.replace(/^(#+| *-) /gm, "$1\t").replace(/^ {2}/gm, "\t"),
  "hard-spaces.md": PLAN.replaceAll(" ", "\u00a0"),
  "backslashes.md": PLAN.replaceAll("/", "\\"),
  "decomposed.md": PLAN.normalize("NFD"),
}
const repo = await makeRepo({
  ...SAVED,
  "src/café.ts": "one\r\ntwo\r\n",
  "package.json": '\ufeff{"scripts":{"test":"true"}}',
  "spec.md": utf16("# Spec\r\n\r\n- **FR-1**: Store.\r\n- **FR-2**: Route.\r\n"),
})
symlinkSync("clean.md", join(repo.root, "link.md"))
afterAll(() => repo[Symbol.asyncDispose]())

test.each([...Object.keys(SAVED), "link.md"])("every rule reads %s alike", (name) => {
  const { stdout } = Bun.spawnSync([ENTRY, "check", name, "--json"], { cwd: repo.root, env: repo.env })
  const found = JSON.parse(stdout.toString()).findings.map(({ rule, subject }) => `${rule} ${subject}`)
  expect(found.sort()).toEqual(FOUND)
})
