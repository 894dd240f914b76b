import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { ENTRY } from "../support/cli.ts"
import { answer, finding } from "../support/model-server.ts"
import { story } from "./story.ts"

const PIPE_BYTES = 65_536
const problem = "The copy may be cut short. ".repeat(4000).trim()

/** Prints a long, blocked report into the rest of a shell line. */
async function reportInto(rest: string) {
  await using app = await story({ adversarial: [answer(finding({ problem }))] })
  await app.run(["plan.md"])
  const line = `set -o pipefail; "$0" report --json ${rest}`
  const done = Bun.spawnSync(["bash", "-c", line, ENTRY], { cwd: app.repo.root, env: app.repo.env })
  return { code: done.exitCode, stdout: `${done.stdout}`, stderr: `${done.stderr}` }
}

test("a large report comes whole through a pipe", async () => {
  const { stdout } = await reportInto("| cat")
  expect(stdout.length).toBeGreaterThan(4 * PIPE_BYTES)
  expect(JSON.parse(stdout).findings[0].problem).toBe(problem)
})

test("a reader that leaves early changes neither the exit code nor standard error", async () => {
  expect(await reportInto("| head -c 1")).toEqual({ code: 1, stdout: "{", stderr: "" })
})

test.skipIf(!existsSync("/dev/full"))("a report that cannot be written is no verdict", async () => {
  const oneLine = /^review-tui: Standard output cannot be written \(ENOSPC.*\n$/
  expect(await reportInto("> /dev/full")).toMatchObject({ code: 4, stderr: expect.stringMatching(oneLine) })
})
