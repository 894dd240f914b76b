import { describe, expect, test } from "bun:test"
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { sandboxStatus } from "../../../src/engine/sandbox/status.ts"
import { failureOf, never } from "../../backends/anthropic/agent.ts"
import { sandboxTest, withEnvironment } from "../../support/sandbox.ts"
import { openCritic, sleeper } from "./critic.ts"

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
    await using critic = await openCritic()
    using _ = withOnly(critic.repo.home, ["bwrap"])
    expect(await sandboxStatus(import.meta.dir)).toEqual({ available: true, missing: [], remedy: null })
  })

  test("a bubblewrap that may not make namespaces is no sandbox", async () => {
    await using critic = await openCritic()
    using _ = withOnly(critic.repo.home, [], "echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1")
    const remedy = expect.stringMatching(/uid map: Permission denied.*user namespaces/)
    expect(await sandboxStatus(import.meta.dir)).toEqual({ available: false, missing: [], remedy })
  })

  test("without a sandbox or a user, commands are refused and that is said once", async () => {
    await using critic = await openCritic()
    using _ = withOnly(critic.repo.home, [])
    expect(await sandboxStatus(import.meta.dir)).toMatchObject({ available: false, missing: ["bubblewrap"] })
    const { result, shown, observed } = await critic.run([": > one", ": > two"])
    expect([result.ok, observed, existsSync(join(critic.repo.root, "one"))]).toEqual([true, [], false])
    expect(shown).toEqual([expect.stringContaining("no sandbox"), expect.stringContaining("no sandbox")])
    expect(critic.caveats).toEqual([expect.stringMatching(/refused.*Install bubblewrap/)])
  })

  test("the user is asked about each command, and one that is allowed runs clean and bounded", async () => {
    await using critic = await openCritic(1000)
    using _ = withOnly(critic.repo.home, ["env", "sleep", "ps"])
    const sleep = sleeper()
    const commands = ["env", ": > declined", `${sleep.command} & ${sleep.command}`]
    const asked: string[] = []
    const { shown, observed } = await critic.run(commands, { permit: async (command) => asked.push(command) !== 2 })
    expect(asked).toEqual(commands)
    expect(shown).toEqual([
      expect.stringContaining("TERM=dumb"),
      expect.stringContaining("declined"),
      "[Stopped after 1 s.]",
    ])
    expect(shown[0]).not.toContain("canary")
    expect(observed.map(({ source }) => source)).toEqual(commands.toSpliced(1, 1))
    expect(existsSync(join(critic.repo.root, "declined"))).toBe(false)
    expect(critic.caveats).toEqual([expect.stringContaining("ran without a sandbox")])
    await sleep.until(0)
  })

  test("a call can be cancelled while the user is being asked", async () => {
    await using critic = await openCritic()
    using _ = withOnly(critic.repo.home, [])
    const abort = new AbortController()
    const permit = () => {
      queueMicrotask(() => abort.abort())
      return never() as Promise<boolean>
    }
    expect(failureOf((await critic.run(["true"], { permit, signal: abort.signal })).result).kind).toBe("cancelled")
  })
})
