import { describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { sandboxStatus } from "../../../src/engine/sandbox/status.ts"
import { openEngine, ROUNDING } from "../../support/engine.ts"
import { answer } from "../../support/model-server.ts"
import { sandboxTest, withEnvironment } from "../../support/sandbox.ts"
import { openShell, sleeper } from "./shell.ts"

/** Leaves only a few programs on the PATH. */
function withOnly(home: string, programs: string[], bwrap?: string) {
  const PATH = join(home, "bin")
  mkdirSync(PATH)
  for (const name of programs) symlinkSync(Bun.which(name) ?? name, join(PATH, name))
  if (bwrap) writeFileSync(join(PATH, "bwrap"), `#!/bin/sh\n${bwrap}\n`, { mode: 0o755 })
  return withEnvironment({ PATH, ANTHROPIC_API_KEY: "canary" })
}

// On macOS the sandbox is part of the system, and cannot be taken away.
describe.if(process.platform === "linux")("on Linux", () => {
  sandboxTest("bubblewrap is the only package needed", async () => {
    await using shell = await openShell()
    using _ = withOnly(shell.repo.home, ["bwrap"])
    expect(await sandboxStatus(import.meta.dir)).toEqual({ available: true, missing: [], remedy: null })
  })

  test("a bubblewrap that may not make namespaces is no sandbox", async () => {
    await using shell = await openShell()
    using _ = withOnly(shell.repo.home, [], "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    const remedy = expect.stringMatching(/uid map: Permission denied.*user namespaces/)
    expect(await sandboxStatus(import.meta.dir)).toEqual({ available: false, missing: [], remedy })
  })

  test("without a sandbox the review goes on by reading, and says so once", async () => {
    await using engine = await openEngine({ adversarial: [answer(ROUNDING)] })
    using _ = withOnly(engine.repo.home, ["git"])
    const run = await engine.review({ depth: "standard" })
    expect([run.status, run.caveats]).toEqual(["blocked", [expect.stringMatching(/only read.*Install bubblewrap/)]])
    expect(engine.model.calls.flatMap(({ body }) => body.tools.map(({ name }) => name))).not.toContain("run_command")
  })

  test("the user is asked about each command, and one that is allowed runs clean and bounded, in a copy", async () => {
    await using shell = await openShell()
    using _ = withOnly(shell.repo.home, ["env", "sleep"])
    const sleep = sleeper()
    const commands = ["env; : > allowed", ": > declined", `${sleep.command} & ${sleep.command}`]
    const asked: string[] = []
    const hooks = { permit: async (command) => asked.push(command) !== 2 }
    const { shown, observed } = await shell.run(commands, { hooks, limits: { timeMs: 2000 } })
    expect(asked).toEqual(commands)
    expect(shown).toEqual([
      expect.stringContaining("TERM=dumb"),
      expect.stringContaining("declined"),
      "[Stopped after 2 s.]",
    ])
    expect(shown[0]).not.toContain("canary")
    expect(observed.map(({ source }) => source)).toEqual(commands.toSpliced(1, 1))
    expect(existsSync(join(shell.repo.root, "allowed"))).toBe(false)
    expect(shell.caveats).toContainEqual(expect.stringContaining("ran without a sandbox"))
    await sleep.until(0)
  })
})
