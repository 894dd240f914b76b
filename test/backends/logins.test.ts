import { expect, test } from "bun:test"
import { chmodSync, existsSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { homeWith, install } from "../config/home.ts"
import { ENTRY, runJson, startCli } from "../support/cli.ts"
import type { Repo } from "../support/repo.ts"
import { openTerminal, waitFor } from "../support/terminal.ts"
import { isAlive, review } from "./program/caller.ts"
import { type Name, says } from "./program/stand-in.ts"

const PLAN = { "plan.md": "# Plan\n\nDo it.\n" }
const HELD = 'while [ ! -e "$HOME/go" ]; do sleep 0.02; done'

/** A program that does `asked` for any question, and `works` as an agent. Returns the PATH that has it. */
function program(repo: Repo, name: Name, asked: string, works = passes(name)) {
  const env = install(repo, name)
  repo.write({ ...PLAN, [`../bin/${name}`]: `#!/bin/sh\ncase "$1" in -p|exec) ${works} ;; *) ${asked} ;; esac\n` })
  chmodSync(join(repo.home, "bin", name), 0o755)
  return env
}

function passes(name: Name): string {
  return `printf '%s\\n' ${says(name, review())
    .events?.map((event) => `'${JSON.stringify(event)}'`)
    .join(" ")}`
}

test("the first frame does not wait for the login, and the header is corrected when it is known", async () => {
  await using home = await homeWith()
  const env = program(home, "claude", `${HELD}; echo '{"loggedIn":true,"authMethod":"api_key"}'`, "sleep 30")
  await using terminal = openTerminal([ENTRY, "plan.md"], {
    cwd: home.root,
    env: { ...home.env, ...env },
    size: [160, 36],
  })
  await terminal.see("claude sonnet", "subscription", "adversarial")
  home.write({ "../go": "" })
  await terminal.see("per token")
  terminal.child.kill("SIGTERM")
  await terminal.exitCode()
})

test("of two programs the first is named at once, and no agent starts on it if it is logged out", async () => {
  await using home = await homeWith()
  program(home, "claude", `${HELD}; echo '{"loggedIn":false}'`, 'touch "$HOME/ran"')
  const env = program(home, "codex", "exit 0")
  await using terminal = openTerminal([ENTRY, "plan.md"], { cwd: home.root, env: { ...home.env, ...env } })
  await terminal.see("claude sonnet", "asking which program")
  home.write({ "../go": "" })
  await terminal.see("codex default model", /passed/i)
  expect(existsSync(join(home.home, "ran"))).toBe(false)
})

test("a program that cannot tell of its login is not passed over, and doctor does not call it logged out", async () => {
  await using home = await homeWith()
  program(home, "codex", "exit 0")
  const env = program(home, "claude", '[ "$1" = --version ] && echo 1.2.3')
  expect(await runJson(home, ["doctor"], { env })).toMatchObject({ ready: true, roles: [{ backend: "claude" }] })
  expect((await home.chosen({ env })).backend?.describe().name).toBe("claude")
})

test.each([
  ["doctor", "SIGINT"],
  ["plan.md", "SIGINT"],
  ["plan.md", "SIGTERM"],
  ["plan.md", "SIGKILL"],
] as const)("%s leaves no question running after %s", async (command, signal) => {
  await using home = await homeWith()
  const env = program(home, "claude", 'echo $$ >> "$HOME/pids"; exec sleep 30')
  home.write({ "../pids": "" })
  const pids = () => (readFileSync(join(home.home, "pids"), "utf8").match(/\d+/g) ?? []).map(Number)
  const { child, done } = startCli(home, [command], { env })
  await waitFor(() => pids().length > 0)
  child.kill(signal)
  expect((await done).code).toBe({ SIGINT: 130, SIGTERM: 143, SIGKILL: 137 }[signal])
  await waitFor(() => !pids().some(isAlive))
})

test("doctor names a policy that forbids Codex our tools, and says that no spend limit holds on its subscription", async () => {
  await using home = await homeWith()
  const env = program(home, "codex", `[ "$1" != mcp ] || echo '{"enabled": false}'`)
  expect(await runJson(home, ["doctor"], { env })).toMatchObject({
    ready: false,
    problems: [expect.stringContaining("A policy forbids Codex")],
    notes: [expect.stringContaining("spend limit has no effect")],
  })
})

test.each([
  ["claude", "", "Every reviewer answered"],
  ["claude", 'model = "mine"', "no cost is counted for mine"],
  ["codex", "", "no price is known for default model"],
  ["codex", 'model = "mine"\nprices.mine = { input = 0, output = 0 }', "mine on codex is free"],
  ["codex", 'model = "mine"\nprices.mine = { input = 1, output = 2 }', "Every reviewer answered"],
] as const)("auto needs a round limit only where the spend limit cannot stop it: %s %j", async (name, file, words) => {
  await using home = await homeWith(file)
  const env = program(home, name, name === "claude" ? `echo '{"loggedIn":true}'` : "echo Logged in using an API key")
  const { stdout, stderr } = await startCli(home, ["plan.md", "--workflow", "auto"], { env }).done
  expect(stdout + stderr).toContain(words)
})
