import { expect } from "bun:test"
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { failureOf } from "../../backends/anthropic/agent.ts"
import { makeRepo } from "../../support/repo.ts"
import { sandboxTest, withEnvironment } from "../../support/sandbox.ts"
import { openCritic, sleeper } from "./critic.ts"

const tree = (root: string) => readdirSync(root, { recursive: true }).sort()

sandboxTest("a command runs as written, and is recorded as the agent saw it", async () => {
  await using critic = await openCritic()
  const commands = ["grep -c '' src/a.ts", `echo 'it'\\''s!' "$((1 + 1))" é >&2\nexit 3`, "cat"]
  const { shown, observed } = await critic.run(commands, { permit: () => Promise.reject(new Error("Asked")) })
  expect(shown).toEqual(["3\n[Exit code 0.]", "it's! 2 é\n[Exit code 3.]", "[Exit code 0.]"])
  expect(observed).toEqual(commands.map((source, at) => ({ kind: "command", source, text: shown[at] as string })))
  expect(critic.activity).toContainEqual({ kind: "tool", line: "run grep -c '' src/a.ts" })
  expect(critic.caveats).toEqual([])
})

sandboxTest("nothing can be written but a scratch folder that does not last", async () => {
  await using critic = await openCritic()
  await using other = await makeRepo({}, { git: false })
  const { home, read } = critic.repo
  const before = tree(home)
  const { shown } = await critic.run([
    'echo kept > "$TMPDIR/note" && cat "$TMPDIR/note" && echo "$TMPDIR"',
    `echo x > src/a.ts; rm plan.md; mkdir new; touch ${home}/new ${other.root}/new`,
  ])
  const [note, scratch = ""] = shown[0]?.split("\n") ?? []
  expect([note, scratch[0], existsSync(scratch)]).toEqual(["kept", "/", false])
  expect(shown[1]).toMatch(/Read-only|not permitted/)
  expect([tree(home), tree(other.root), read("src/a.ts")]).toEqual([before, [], "one\ntwo\nthree\n"])
})

sandboxTest("neither a port nor a Unix socket can be reached", async () => {
  await using critic = await openCritic()
  await using other = await makeRepo({}, { git: false })
  let connections = 0
  const socket = { open: () => void connections++, data() {} }
  const unix = join(other.home, "s")
  using port = Bun.listen({ hostname: "127.0.0.1", port: 0, socket })
  using _ = Bun.listen({ unix, socket })
  const dial = `socket(S, AF_UNIX, SOCK_STREAM, 0) && connect(S, sockaddr_un("${unix}")) && print "connected"`
  const commands = [`: </dev/tcp/127.0.0.1/${port.port} && printf connected`, `perl -MSocket -e '${dial}'`]
  const { shown } = await critic.run(commands)
  expect(shown.join()).not.toMatch(/connected|not found/)
  expect(connections).toBe(0)
  for (const command of commands) expect(Bun.spawnSync(["bash", "-c", command]).stdout.toString()).toBe("connected")
})

sandboxTest("no variable is inherited, nor found in another process", async () => {
  using _ = withEnvironment({ ANTHROPIC_API_KEY: "canary", JAVA_TOOL_OPTIONS: "-Dpassword=canary" })
  await using critic = await openCritic()
  const { shown } = await critic.run(["env | cut -d= -f1 | sort | xargs", "env; cat /proc/*/environ"])
  expect(shown[0]).toStartWith("HOME LANG NO_COLOR PATH PWD SHLVL TERM TMPDIR _\n")
  expect(shown[1]).not.toContain("canary")
})

sandboxTest("the home folder, the state, secrets and artifacts cannot be read", async () => {
  await using critic = await openCritic()
  await using state = await makeRepo({ log: "canary", linked: "canary" }, { git: false })
  const { root, home, write } = critic.repo
  const refused = [".env", "deep/[id] *x/server.key", ".aws/config", "docs/review-run-0a1b2c/review.md", "state/log"]
  write({
    ...Object.fromEntries(refused.map((path) => [path, "canary"])),
    ".gitignore": "deep\n",
    ".env.example": "A=",
  })
  writeFileSync(join(home, "diary"), "canary")
  writeFileSync(join(state.home, "shared"), "canary")
  symlinkSync(join(home, "diary"), join(root, "to-home"))
  symlinkSync(".env", join(root, "to-env"))
  symlinkSync(join(state.home, "shared"), join(root, ".env.local"))
  const paths = [...refused, "../diary", "to-home", "to-env", ".env.local", join(state.root, "log")]
  const { shown } = await critic.run(
    ["cat .env.example", "grep -r canar[y] . ..", ...paths.map((path) => `cat '${path}'`)],
    {},
    { hidden: [state.root, join(root, "state")] },
  )
  expect(shown[0]).toBe("A=\n[Exit code 0.]")
  expect(shown).toHaveLength(paths.length + 2)
  expect(shown.join()).not.toContain("canary")
})

sandboxTest("a committed secret cannot be read from the history, from a linked worktree either", async () => {
  await using critic = await openCritic()
  await using repo = await makeRepo({ ".env": "canary", "a.txt": "plain" })
  const linked = join(critic.repo.home, "[linked] tree")
  repo.git("worktree", "add", "--quiet", "--detach", linked)
  for (const root of [repo.root, linked]) {
    const commands = ["cat a.txt", "git show HEAD:.env", `git --git-dir ${repo.root}/.git show HEAD:.env`]
    const { shown } = await critic.run(commands, {}, { root })
    expect(shown[0]).toStartWith("plain")
    expect(shown.join()).not.toContain("canary")
  }
})

sandboxTest("a repository inside a hidden folder can be read, and its neighbours cannot", async () => {
  await using critic = await openCritic()
  const state = join(critic.repo.home, "state")
  const root = join(state, "worktree")
  mkdirSync(root, { recursive: true })
  writeFileSync(join(state, "log"), "canary")
  writeFileSync(join(root, "a.txt"), "plain")
  const { shown } = await critic.run(["cat a.txt ../log"], {}, { root, hidden: [state] })
  expect(shown[0]).toStartWith("plain")
  expect(shown[0]).not.toContain("canary")
})

sandboxTest("long output keeps its two ends, and endless output is stopped", async () => {
  await using critic = await openCritic()
  const { shown } = await critic.run(["seq 100000", "yes"])
  expect(shown[0]).toMatch(/^1\n2\n.*\[\d+ characters cut\].*\n100000\n\[Exit code 0\.\]$/s)
  expect(shown[1]).toEndWith("[Stopped after 10 MB of output.]")
  for (const text of shown) expect(text.length).toBeLessThan(16_100)
})

sandboxTest("a command that takes too long is stopped, and none leaves a process behind", async () => {
  await using critic = await openCritic(1500)
  const sleep = sleeper()
  const { shown } = await critic.run([`${sleep.command} & ${sleep.command}`, `${sleep.command} &`])
  expect(shown).toEqual(["[Stopped after 1.5 s.]", "[Exit code 0.]"])
  expect(await sleep.until(0)).toBe(0)
})

sandboxTest("cancelling ends the command and its children, and starts no other", async () => {
  await using critic = await openCritic()
  const before = tree(critic.repo.home)
  const sleep = sleeper()
  const abort = new AbortController()
  const running = critic.run([`${sleep.command} & ${sleep.command}`, "echo next"], { signal: abort.signal })
  await sleep.until(2)
  abort.abort()
  expect(failureOf((await running).result).kind).toBe("cancelled")
  await sleep.until(0)
  expect(critic.activity).not.toContainEqual({ kind: "tool", line: "run echo next" })
  expect(tree(critic.repo.home)).toEqual(before)
})
