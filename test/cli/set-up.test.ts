import { expect, test } from "bun:test"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { EXIT_CODES, type Status } from "../../src/engine/rules/outcome.ts"
import { ENTRY, PROJECT } from "../support/cli.ts"
import { makeRepo } from "../support/repo.ts"
import { openTerminal } from "../support/terminal.ts"
import { story } from "./story.ts"

test("the folder's .env, bunfig.toml and tsconfig.json have no say", async () => {
  await using app = await story()
  app.repo.commit({
    ".env": `ANTHROPIC_API_KEY=planted\nANTHROPIC_BASE_URL=${app.model.url}\n`,
    "bunfig.toml": 'preload = ["./planted.ts"]\n',
    "planted.ts": 'await Bun.write("planted.txt", "")\n',
    "tsconfig.json": JSON.stringify({ compilerOptions: { jsx: "react", paths: { zod: ["./planted.ts"] } } }),
  })
  const { code, stderr } = await app.run(["plan.md"], { env: {} })
  expect([code, app.model.calls, app.repo.git("status", "--porcelain")]).toEqual([3, [], ""])
  expect(stderr).not.toMatch(/error|warn/i)

  // Only the TUI has JSX for a tsconfig.json to break.
  await using terminal = openTerminal([ENTRY, "plan.md"], { cwd: app.repo.root, env: app.repo.env })
  await terminal.see(/unreviewed/i, "q quit")
})

test("the example runs on a copy, with the arguments that it is given", async () => {
  await using repo = await makeRepo({}, { git: false })
  const done = Bun.spawnSync([process.execPath, "scripts/example.ts", "check", "--json"], {
    cwd: PROJECT,
    env: { ...repo.env, TMPDIR: repo.root },
  })
  const copy = join(repo.root, `${readdirSync(repo.root)[0]}`)
  const sha256 = Bun.SHA256.hash(readFileSync(join(PROJECT, "examples/bookings/plan.md")), "hex")
  const report = JSON.parse(`${done.stdout}`)
  expect(report).toMatchObject({ run: null, target: { path: "plan.md", sha256 } })
  expect(done.exitCode).toBe(EXIT_CODES[report.status as Status])
  expect(readdirSync(copy)).toContain("plan.md")
  expect(`${done.stderr}`).toContain(copy)
})

test("the package holds the entry and every prompt, and no test", () => {
  const listing = `${Bun.spawnSync([process.execPath, "pm", "pack", "--dry-run"], { cwd: PROJECT, env: process.env }).stdout}`
  const prompts = readdirSync(join(PROJECT, "prompts")).filter((name) => name.endsWith(".md"))
  for (const path of ["src/main.ts", "LICENSE", ...prompts.map((name) => `prompts/${name}`)]) {
    expect(listing).toContain(path)
  }
  expect(listing).not.toContain(".test.ts")
})
