import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { ENTRY } from "../support/cli.ts"
import { PLAN, story } from "./story.ts"

const MISSPELT = { "plan.md": PLAN.replace("backup.ts", "backups.ts") }
const tasks = Array.from({ length: 600 }, (_, n) => `### Task ${n + 1}: Step\nDepends on: Task ${n + 1000}\n`)
const MANY = { "plan.md": `# Plan\n\n${tasks.join("\n")}` }

test("check calls no model and stores no run", async () => {
  await using app = await story()
  expect(await app.json(["check", "plan.md"])).toMatchObject({ code: 0, status: "clean", run: null, findings: [] })
  expect([app.model.calls, existsSync(`${app.repo.env.XDG_STATE_HOME}`)]).toEqual([[], false])
})

test("check reports in the shape of a review", async () => {
  await using app = await story({}, MISSPELT)
  const checked = await app.json(["check", "plan.md"])
  const reviewed = await app.json(["plan.md"], { env: {} })
  expect(checked).toMatchObject({ code: 1, findings: [{ rule: "missing-path", subject: "src/backups.ts", line: 4 }] })
  expect(Object.keys(checked).sort()).toEqual(Object.keys(reviewed).sort())
  expect(Object.keys(checked.findings[0]).sort()).toEqual(Object.keys(reviewed.findings[0]).sort())
  expect((await app.run(["check", "plan.md"])).stdout).toContain("MAJOR plan.md:4")
})

async function inShell(line: string) {
  await using app = await story({}, MANY)
  const script = `set -o pipefail; "$0" check plan.md --json ${line}`
  const done = Bun.spawnSync(["bash", "-c", script, ENTRY], { cwd: app.repo.root, env: app.repo.env })
  return { code: done.exitCode, stdout: `${done.stdout}`, stderr: `${done.stderr}` }
}

test("a large report comes whole through a pipe", async () => {
  const { stdout } = await inShell("| cat")
  expect(stdout.length).toBeGreaterThan(4 * 65_536)
  expect(JSON.parse(stdout).findings).toHaveLength(tasks.length)
})

test("a reader that leaves early changes neither the exit code nor standard error", async () => {
  expect(await inShell("| head -c 1")).toEqual({ code: 1, stdout: "{", stderr: "" })
})

test.skipIf(!existsSync("/dev/full"))("a report that cannot be written is no verdict", async () => {
  expect(await inShell("> /dev/full")).toMatchObject({ code: 4, stderr: expect.stringContaining("ENOSPC") })
})
