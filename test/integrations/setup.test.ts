import { expect, test } from "bun:test"
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { PROVIDERS } from "../../src/backends/providers.ts"
import { install, installationOf } from "../../src/integrations/setup/installation.ts"
import { runCli } from "../support/cli.ts"
import type { Json } from "../support/model-server.ts"
import { makeRepo, type Repo } from "../support/repo.ts"

const [SETTINGS, STATE, CONFIG] = ["../.claude/settings.json", "../.claude.json", "../.codex/config.toml"]
const pretty = (value: Json) => `${JSON.stringify(value, null, "\t")}\n`

async function toolsOf(repo: Repo, { command, args }: Json) {
  const client = new Client({ name: "test", version: "1" })
  await client.connect(
    new StdioClientTransport({ command, args, cwd: repo.root, env: { ...repo.env, PATH: "/nowhere" } }),
  )
  const { tools } = await client.listTools()
  await client.close()
  return tools.length
}

test("setup claude shows the change, asks, keeps the rest, and can be repeated and removed", async () => {
  await using repo = await makeRepo()
  const lint = { matcher: "Bash", hooks: [{ type: "command", command: "lint" }] }
  const [settings, state] = [pretty({ model: "opus", hooks: { PreToolUse: [lint] } }), pretty({ tips: 3 })]
  repo.write({ "../dotfiles/settings.json": settings, [STATE]: state })
  mkdirSync(join(repo.home, ".claude"))
  symlinkSync("../dotfiles/settings.json", join(repo.root, SETTINGS))

  expect((await runCli(repo, ["setup", "claude"])).stderr).toContain("--yes")
  expect((await runCli(repo, ["setup", "claude"], { stdin: "n\n" })).stdout).toMatch(
    /\+.*ExitPlanMode.*Nothing was changed/s,
  )
  expect(repo.read(SETTINGS)).toBe(settings)

  await runCli(repo, ["setup", "claude"], { stdin: "y\n" })
  const [kept, ours] = JSON.parse(repo.read(SETTINGS)).hooks.PreToolUse
  expect(kept).toEqual(lint)
  expect(lstatSync(join(repo.root, SETTINGS)).isSymbolicLink()).toBe(true)
  const hook = Bun.spawnSync(["/bin/sh", "-c", ours.hooks[0].command], {
    cwd: repo.root,
    env: { HOME: repo.home, PATH: "/nowhere" },
  })
  expect(JSON.parse(hook.stdout.toString()).systemMessage).toContain("The event is empty")
  expect(await toolsOf(repo, JSON.parse(repo.read(STATE)).mcpServers["review-tui"])).toBe(3)

  expect((await runCli(repo, ["setup", "claude", "--yes"])).stdout).toContain("already set up")
  await runCli(repo, ["setup", "claude", "--remove", "--yes"])
  expect([repo.read(SETTINGS), repo.read(STATE)]).toEqual([settings, state])
})

test("an earlier installation is replaced, and keeps the flags that the user gave it", async () => {
  await using repo = await makeRepo()
  const hooks = [{ type: "command", command: "/old/review-tui hook --depth deep" }]
  repo.write({
    [SETTINGS]: pretty({ hooks: { PermissionRequest: [{ matcher: "ExitPlanMode", hooks }] } }),
    [CONFIG]:
      '[mcp_servers."review-tui"]\ncommand = "old"\nargs = [\n  "mcp",\n  "--no-tmux",\n]\n\n[mcp_servers.review-tui.env]\nA = "1"\n\n# Mine\n[tui]\nx = 1\n',
  })
  for (const tool of ["claude", "codex"]) await runCli(repo, ["setup", tool, "--yes"])
  expect(repo.read(SETTINGS).match(/"command": .*/g)).toEqual([expect.stringMatching(/main\.ts hook --depth deep/)])
  const { args, env } = (Bun.TOML.parse(repo.read(CONFIG)) as Json).mcp_servers["review-tui"]
  expect([args.slice(-2), env]).toEqual([["mcp", "--no-tmux"], { A: "1" }])
  expect(repo.read(CONFIG)).toStartWith("# Mine\n[tui]")
})

test.each(["", '# Mine\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "x" # why\r\n'])(
  "setup codex adds to %j and gives it back",
  async (config) => {
    await using repo = await makeRepo()
    if (config) repo.write({ [CONFIG]: config })
    await runCli(repo, ["setup", "codex", "--yes"], { env: { ANTHROPIC_API_KEY: "dummy-key-for-tests" } })
    expect(repo.read(CONFIG)).toStartWith(config)
    expect(repo.read(CONFIG)).not.toContain("dummy-key")
    if (!config) expect(statSync(join(repo.root, CONFIG)).mode & 0o077).toBe(0)
    expect(await toolsOf(repo, (Bun.TOML.parse(repo.read(CONFIG)) as Json).mcp_servers["review-tui"])).toBe(3)
    expect((await runCli(repo, ["setup", "codex", "--yes"])).stdout).toContain("already set up")
    await runCli(repo, ["setup", "codex", "--remove", "--yes"])
    expect(repo.read(CONFIG)).toBe(config)
  },
)

test.each([
  ["claude", STATE, '{\n  "a": oops\n}', "line 2"],
  ["claude", STATE, '{"mcpServers": []}', "mcpServers"],
  ["claude", STATE, '{\n  // mine\n  "a": 1\n}', "line 2"],
  ["claude", STATE, '{ "a": 1, }', "not JSON"],
  ["codex", CONFIG, "model = ", "not TOML"],
  ["codex", CONFIG, 'mcp_servers = { other = { command = "x" } }\n', "tables"],
])("setup %s changes nothing when %s holds %j", async (tool, path, text, why) => {
  await using repo = await makeRepo()
  repo.write({ [path]: text })
  expect(await runCli(repo, ["setup", tool, "--yes"])).toMatchObject({ code: 2, stderr: expect.stringContaining(why) })
  expect([repo.read(path), existsSync(join(repo.root, SETTINGS))]).toEqual([text, false])
})

test("a broken line of Codex's settings is named, and its value is not repeated", async () => {
  await using repo = await makeRepo()
  repo.write({ [CONFIG]: 'model = "m"\ntoken = dummysecret123\n' })
  const { stderr } = await runCli(repo, ["setup", "codex", "--yes"])
  expect(stderr).toContain("config.toml:2:")
  expect(stderr).not.toContain("dummysecret")
})

test.each([".bun/install/cache/.bunx-1000/@/src/review-tui.tgz", ".npm/_npx/0a1b"])(
  "a copy in %s is moved to where it lasts",
  async (folder) => {
    await using repo = await makeRepo()
    const modules = `../${folder}/node_modules`
    repo.write({ [`${modules}/review-tui/src/main.ts`]: "entry", [`${modules}/zod/index.js`]: "" })
    const installation = installationOf(repo.env, join(repo.root, modules, "review-tui/src/main.ts"))
    install(installation)
    const lasting = join(repo.home, ".local/share/review-tui/node_modules")
    expect(installation.command.at(-1)).toBe(join(lasting, "review-tui/src/main.ts"))
    expect(readFileSync(join(lasting, "review-tui/src/main.ts"), "utf8")).toBe("entry")
    expect(existsSync(join(lasting, "zod/index.js"))).toBe(true)
  },
)

const BY_HAND =
  '{\n  "hooks": {\n    "PreToolUse": [\n      { "hooks": [{ "command": "guard s3cret" }] }\n    ]\n  }\n}\n'

test.each([
  BY_HAND,
  BY_HAND.replaceAll("\n", "\r\n"),
  JSON.stringify(JSON.parse(BY_HAND)),
  '{\n  "hooks": { "Stop": [] },\n  "hooks": { "Stop": [] },\n  "env": { "KEY": "s3cret" }\n}',
])("setup neither shows nor lays out anew what else is in %j", async (text) => {
  await using repo = await makeRepo()
  repo.write({ [SETTINGS]: text, [STATE]: text })
  const added = await runCli(repo, ["setup", "claude", "--yes"])
  expect(JSON.parse(repo.read(SETTINGS)).hooks.PreToolUse.at(-1).matcher).toBe("ExitPlanMode")
  expect(JSON.parse(repo.read(STATE)).mcpServers["review-tui"].type).toBe("stdio")
  const removed = await runCli(repo, ["setup", "claude", "--remove", "--yes"])
  expect(added.stdout + removed.stdout).not.toContain("s3cret")
  expect([repo.read(SETTINGS), repo.read(STATE)]).toEqual([text, text])
})

test("variables that the user gave the entries outlast a move of the program", async () => {
  await using repo = await makeRepo()
  const hooks = [{ type: "command", command: "A='b c' /old/review-tui hook" }]
  repo.write({
    [SETTINGS]: pretty({ hooks: { PreToolUse: [{ matcher: "ExitPlanMode", hooks }] } }),
    [STATE]: '{\n  "mcpServers": {\n    "review-tui": {\n      "command": "old",\n      "env": { "K": "s3cret" }\n}}}',
  })
  expect((await runCli(repo, ["setup", "claude", "--yes"])).stdout).not.toContain("s3cret")
  expect(repo.read(SETTINGS)).toMatch(/"A='b c' .*main\.ts hook"/)
  expect(JSON.parse(repo.read(STATE)).mcpServers["review-tui"].env).toEqual({ K: "s3cret" })
})

const entryIn = (text: string) => (Bun.TOML.parse(text) as Json).mcp_servers["review-tui"]

test("setup codex names every variable that a review needs, and Codex starts even if we cannot", async () => {
  await using repo = await makeRepo()
  const provider = '[model_providers.own]\nenv_key = "OWN_KEY"\nenv_http_headers = { X-Team = "OWN_TEAM" }\n'
  const earlier = '[mcp_servers.review-tui]\ncommand = "old"\nrequired = true\nenv_vars = ["MINE"]\n'
  repo.write({
    [CONFIG]: `model_provider = "own"\n${provider}${earlier}`,
    "../config/review-tui/config.toml": '[backends.api]\napi_key_env = "WORK_KEY"\n',
  })
  await runCli(repo, ["setup", "codex", "--yes"], { env: { AWS_CONFIG_FILE: "/somewhere" } })
  const { env_vars, required } = entryIn(repo.read(CONFIG))
  const names = "MINE OWN_KEY OWN_TEAM WORK_KEY AWS_CONFIG_FILE HTTPS_PROXY NODE_EXTRA_CA_CERTS"
  expect(env_vars).toEqual(expect.arrayContaining(names.split(" ")))
  for (const { keyVariable } of PROVIDERS.values()) expect(env_vars).toContain(keyVariable)
  expect(required).toBeUndefined()

  repo.write({ [CONFIG]: `${repo.read(CONFIG)}required = true\n` })
  expect((await runCli(repo, ["setup", "codex", "--yes"])).stdout).toContain("already set up")
})

test.each([
  ["claude", ".claude/settings.local.json", SETTINGS],
  ["codex", ".codex/config.toml", CONFIG],
])("setup %s can be limited to one repository, and says what it will cost", async (tool, local, global) => {
  await using repo = await makeRepo({ "src/a.ts": "" })
  const setup = async (...flags: string[]) => (await runCli(repo, ["setup", tool, "--yes", ...flags])).stdout
  expect(await setup("--repo", "src")).toContain(`in ${repo.root} will now cost money`)
  expect(repo.read(local)).toContain("review-tui")
  expect(existsSync(join(repo.root, global))).toBe(false)
  expect(repo.git("status", "--porcelain")).toBe("")
  if (tool === "claude") expect(Object.keys(JSON.parse(repo.read(STATE)))).toEqual(["projects"])
  expect(await setup("--repo", ".")).toContain("already set up")

  await setup("--repo", ".", "--remove")
  expect(repo.read(local)).not.toContain("review-tui")
  expect(await setup()).toContain("in any repository will now cost money")
  expect(await setup("--repo", ".")).toContain("also set up for all repositories")
})

test("a repository's link is not written through", async () => {
  await using repo = await makeRepo()
  symlinkSync(repo.home, join(repo.root, ".codex"))
  expect((await runCli(repo, ["setup", "codex", "--repo", ".", "--yes"])).stderr).toContain("is a symbolic link")
  expect(existsSync(join(repo.home, "config.toml"))).toBe(false)
})

test("setup claude says how reviews can use a token that Claude Code withholds", async () => {
  await using repo = await makeRepo()
  const { stdout } = await runCli(repo, ["setup", "claude", "--yes"], {
    env: { CLAUDE_CODE_OAUTH_TOKEN: "dummy-token" },
  })
  expect(stdout).toContain("REVIEW_TUI_CLAUDE_TOKEN")
  expect(stdout + repo.read(SETTINGS) + repo.read(STATE)).not.toContain("dummy-token")
})
