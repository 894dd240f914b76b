import { Shell } from "../../../src/engine/tools/shell.ts"
import { makeRepo } from "../../support/repo.ts"
import { withEnvironment } from "../../support/sandbox.ts"

/** A repository in the home folder, and a way to run commands on it as one agent call does. */
export async function openShell(files = {}) {
  const repo = await makeRepo({ "plan.md": "# Plan\n", "src/a.ts": "one\ntwo\nthree\n", ...files })
  const home = withEnvironment({ HOME: repo.home })
  const caveats = []
  const activity = []

  async function run(commands, { hooks = {}, scope = {}, limits = {} } = {}) {
    const all = {
      signal: new AbortController().signal,
      onActivity: (one) => activity.push(one),
      onCaveat: (one) => caveats.push(one),
      ...hooks,
    }
    await using shell = new Shell({ root: repo.root, hidden: [], ...scope }, all, "permit" in hooks, limits)
    const results = await Promise.all(commands.map((command) => shell.run(command)))
    return { shown: results.map(({ text }) => text), observed: shell.observed }
  }

  return {
    repo,
    run,
    caveats,
    activity,
    async [Symbol.asyncDispose]() {
      home[Symbol.dispose]()
      await repo[Symbol.asyncDispose]()
    },
  }
}

/** A `sleep` that can be told from all others in the list of processes. */
export function sleeper() {
  const command = `sleep 600.${Math.floor(Math.random() * 1e9)}`
  const running = () =>
    Bun.spawnSync(["/bin/ps", "-axo", "args"])
      .stdout.toString()
      .split("\n")
      .filter((line) => line.trim() === command).length
  async function until(count: number) {
    while (running() !== count) await Bun.sleep(10)
    return count
  }
  return { command, until }
}
