import { expect } from "bun:test"
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { makeRepo } from "../../support/repo.ts"
import { sandboxTest, withEnvironment } from "../../support/sandbox.ts"
import { openShell, sleeper } from "./shell.ts"

const tree = (root: string) => readdirSync(root, { recursive: true }).sort()

sandboxTest("a command runs as written, and is recorded as the agent saw it", async () => {
  await using shell = await openShell()
  const commands = ["grep -c '' src/a.ts", `echo 'it'\\''s!' "$((1 + 1))" é >&2\nexit 3`, "cat"]
  const { shown, observed } = await shell.run(commands)
  expect(shown).toEqual(["3\n[Exit code 0.]", "it's! 2 é\n[Exit code 3.]", "[Exit code 0.]"])
  expect(observed).toEqual(commands.map((source, at) => ({ kind: "command", source, text: shown[at] as string })))
  expect(shell.activity).toContainEqual({ kind: "tool", line: "run grep -c '' src/a.ts" })
  expect(shell.caveats).toEqual([])
})

sandboxTest("writes last for the call, and reach neither the real files nor the next call", async () => {
  await using shell = await openShell()
  await using other = await makeRepo({}, { git: false })
  const { home, read } = shell.repo
  const before = tree(home)
  const { shown } = await shell.run([
    `echo x > src/a.ts; rm plan.md; echo kept > "$TMPDIR/note"; touch ${home}/new ${other.root}/new`,
    'cat src/a.ts "$TMPDIR/note"; ls',
  ])
  expect(shown[1]).toBe("x\nkept\nsrc\n[Exit code 0.]")
  expect([tree(home), tree(other.root), read("src/a.ts")]).toEqual([before, [], "one\ntwo\nthree\n"])
  expect((await shell.run(["head -1 src/a.ts"])).shown).toEqual(["one\n[Exit code 0.]"])
})

sandboxTest("a file that no list allows cannot be read, wherever it lies", async () => {
  await using shell = await openShell()
  await using other = await makeRepo({ "notes.txt": "canary" }, { git: false })
  const { shown } = await shell.run([`cat ${other.root}/notes.txt`, "cat /etc/shadow /etc/sudoers", "ls /var/log"])
  expect(shown.join()).not.toMatch(/canary|Exit code 0/)
})

sandboxTest("neither a port nor a Unix socket can be reached", async () => {
  await using shell = await openShell()
  await using other = await makeRepo({}, { git: false })
  let connections = 0
  const socket = { open: () => void connections++, data() {} }
  const unix = join(other.home, "s")
  using port = Bun.listen({ hostname: "127.0.0.1", port: 0, socket })
  using _ = Bun.listen({ unix, socket })
  const dial = `socket(S, AF_UNIX, SOCK_STREAM, 0) && connect(S, sockaddr_un("${unix}")) && print "connected"`
  const commands = [`: </dev/tcp/127.0.0.1/${port.port} && printf connected`, `perl -MSocket -e '${dial}'`]
  const { shown } = await shell.run(commands)
  expect(shown.join()).not.toMatch(/connected|not found/)
  expect(connections).toBe(0)
  for (const command of commands) expect(Bun.spawnSync(["bash", "-c", command]).stdout.toString()).toBe("connected")
})

sandboxTest("no variable is inherited, nor found in another process", async () => {
  using _ = withEnvironment({ ANTHROPIC_API_KEY: "canary", JAVA_TOOL_OPTIONS: "-Dpassword=canary" })
  await using shell = await openShell()
  const { shown } = await shell.run(["env | cut -d= -f1 | sort | xargs", "env; cat /proc/*/environ"])
  expect(shown[0]).toStartWith(
    "CARGO_NET_OFFLINE CI GOPROXY HOME LANG NO_COLOR PATH PWD SHLVL TERM TMPDIR UV_OFFLINE _ npm_config_offline\n",
  )
  expect(shown[1]).not.toContain("canary")
})

sandboxTest("the home folder, the state, secrets and artifacts cannot be read", async () => {
  await using shell = await openShell()
  await using state = await makeRepo({ log: "canary", linked: "canary" }, { git: false })
  const { root, home, write } = shell.repo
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
  const { shown } = await shell.run(
    ["cat .env.example", "grep -r canar[y] . ..", ...paths.map((path) => `cat '${path}'`)],
    { scope: { hidden: [state.root, join(root, "state")] } },
  )
  expect(shown[0]).toBe("A=\n[Exit code 0.]")
  expect(shown).toHaveLength(paths.length + 2)
  expect(shown.join()).not.toContain("canary")
})

sandboxTest("a committed secret cannot be read from the history, from a linked worktree either", async () => {
  await using shell = await openShell()
  await using repo = await makeRepo({ ".env": "canary", "a.txt": "plain" })
  repo.git("remote", "add", "origin", "https://user:canary@example.com/a.git")
  repo.write({ "a.txt": "canary" })
  repo.git("stash")
  const linked = join(shell.repo.home, "[linked] tree")
  repo.git("worktree", "add", "--quiet", "--detach", linked)
  for (const root of [repo.root, linked]) {
    const commands = [
      "cat a.txt",
      "git show HEAD:.env",
      `git --git-dir ${repo.root}/.git show HEAD:.env`,
      "git --no-replace-objects cat-file --batch-all-objects --batch",
      "git config --list",
    ]
    const { shown } = await shell.run(commands, { scope: { root } })
    expect(shown[0]).toStartWith("plain")
    expect(shown[1]).toContain("withheld")
    expect(shown.join()).not.toContain("canary")
  }
})

sandboxTest("a repository inside a hidden folder can be read, and its neighbours cannot", async () => {
  await using shell = await openShell()
  const state = join(shell.repo.home, "state")
  const root = join(state, "worktree")
  mkdirSync(root, { recursive: true })
  writeFileSync(join(state, "log"), "canary")
  writeFileSync(join(root, "a.txt"), "plain")
  const { shown } = await shell.run(["cat a.txt ../log"], { scope: { root, hidden: [state] } })
  expect(shown[0]).toStartWith("plain")
  expect(shown[0]).not.toContain("canary")
})

sandboxTest("long output keeps its two ends, and endless output is stopped", async () => {
  await using shell = await openShell()
  const { shown } = await shell.run(["seq 100000", "yes"])
  expect(shown[0]).toMatch(/^1\n2\n.*\[\d+ characters cut\].*\n100000\n\[Exit code 0\.\]$/s)
  expect(shown[1]).toEndWith("[Stopped after 10 MB of output.]")
  for (const text of shown) expect(text.length).toBeLessThan(30_100)
})

sandboxTest("a command that takes too long is stopped, and none leaves a process behind", async () => {
  await using shell = await openShell()
  const sleep = sleeper()
  const { shown } = await shell.run([`${sleep.command} & ${sleep.command}`, `${sleep.command} &`], {
    limits: { timeMs: 3000 },
  })
  expect(shown).toEqual(["[Stopped after 3 s.]", "[Exit code 0.]"])
  expect(await sleep.until(0)).toBe(0)
})

sandboxTest("cancelling ends the command and its children, and starts no other", async () => {
  await using shell = await openShell()
  const before = tree(shell.repo.home)
  const sleep = sleeper()
  const abort = new AbortController()
  const running = shell.run([`${sleep.command} & ${sleep.command}`, "echo next"], { hooks: { signal: abort.signal } })
  await sleep.until(2)
  abort.abort()
  expect((await running).shown[1]).toStartWith("Not run")
  await sleep.until(0)
  expect(shell.activity).not.toContainEqual({ kind: "tool", line: "run echo next" })
  expect(tree(shell.repo.home)).toEqual(before)
})

sandboxTest("a command that uses too much memory, disk or processes is stopped", async () => {
  await using shell = await openShell()
  const limits = { memoryBytes: 100e6, diskBytes: 1e6, processes: 20 }
  const commands = [
    `perl -e '$x = "a"; $x x= 150e6; sleep 600'`,
    "for n in $(seq 30); do sleep 600 & done; wait",
    "while :; do head -c 1000000 /dev/zero >> big; sleep 0.05; done",
  ]
  expect((await shell.run(commands, { limits })).shown).toEqual([
    "[Stopped for using over 100 MB of memory.]",
    "[Stopped for starting over 20 processes.]",
    "[Stopped for writing over 1 MB to the scratch copy.]",
  ])
})

sandboxTest("a killed process leaves neither its command nor its copy behind", async () => {
  await using shell = await openShell()
  await using temporary = await makeRepo({}, { git: false })
  const sleep = sleeper()
  const script = `import { Workbench } from ${JSON.stringify(import.meta.resolve("../../../src/engine/sandbox/workbench.ts"))}
    await new Workbench({ root: process.cwd(), hidden: [] }).run("touch new; ${sleep.command}", new AbortController().signal)`
  const env = { ...process.env, TMPDIR: temporary.root }
  const child = Bun.spawn([process.execPath, "-e", script], { cwd: shell.repo.root, env })
  await sleep.until(1)
  const copies = () => readdirSync(temporary.root).filter((name) => name.startsWith("review-tui"))
  expect(copies()).toHaveLength(1)
  child.kill("SIGKILL")
  await sleep.until(0)
  while (copies().length > 0) await Bun.sleep(10)
})
