import { expect, test } from "bun:test"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"
import { unwrapCommand } from "../../../src/backends/codex/events.ts"
import { inlineToml, parseToml } from "../../../src/engine/base/text/toml.ts"
import { failureOf, titlesOf } from "../anthropic/agent.ts"
import { claim, review, until } from "../program/caller.ts"
import { item, says, standIn } from "../program/stand-in.ts"

const good = says("codex", review())
const overridesOf = (args: string[] = []) => Bun.TOML.parse(args.filter((_, at) => args[at - 1] === "-c").join("\n"))

test("it runs read-only and without its own shell, on tools that only the holder of a token can call", async () => {
  const hold = 'while [ ! -e "$STAGE/go" ]; do sleep 0.02; done'
  await using app = await standIn("codex", [{ ...good, before: hold }], {}, { ".env": "HIDDEN" })
  const result = app.run({ runCommand: async (command) => ({ text: `ran ${command}`, isError: false }) })
  await until(() => app.runs().length > 0)
  const { args, env } = app.runs()[0] ?? {}
  const { features, mcp_servers } = Object(overridesOf(args))
  const { url, bearer_token_env_var } = mcp_servers.repository
  const token = env?.match(`${bearer_token_env_var}=(.*)`)?.[1]
  expect(args?.join(" ")).toContain("--sandbox read-only")
  expect(args?.join(" ")).not.toContain(token)
  expect(features).toMatchObject({ shell_tool: false, view_image: false })
  expect((await fetch(url, { method: "POST", headers: { authorization: "Bearer wrong" } })).status).toBe(403)

  const client = new Client({ name: "test", version: "1" })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
  const call = (name: string, input: Record<string, unknown>) => client.callTool({ name, arguments: input })
  expect(await call("read_file", { path: "plan.md" })).toMatchObject({ content: [{ text: "1\t# Plan\n" }] })
  expect(await call("read_file", { path: ".env" })).toMatchObject({ isError: true })
  expect(await call("run_command", { command: "ls" })).toMatchObject({ content: [{ text: "ran ls" }] })
  await client.close()
  app.repo.write({ "../stage/go": "" })
  expect((await result).ok).toBe(true)
})

test.each([
  ["too-long", { ...good, before: "echo 'TRACE run_auto_compact: building' >&2" }],
  [
    "incomplete",
    { events: [...Array(401).fill({ type: "item.started", item: { type: "mcp_tool_call" } }), ...(good.events ?? [])] },
  ],
])("an answer after compaction, or after too many tool calls, is %s", async (kind, take) => {
  await using app = await standIn("codex", [take])
  expect(failureOf(await app.run()).kind).toBe(kind)
})

test("the user's model and provider are kept, with no secret on the command line, and their servers are not", async () => {
  await using app = await standIn("codex", [good], { effort: "high" })
  const path = `${app.repo.home}/.codex/config.toml`
  await Bun.write(
    path,
    `model = "mine"
model_provider = "gate.way"
mcp_servers.tool.command = "starts"
[model_providers."gate.way"]
base_url = "http://127.0.0.1:1"
experimental_bearer_token = "secret-token"
http_headers = { X-Key = "secret-header" }`,
  )
  await app.run()
  const [run] = app.runs()
  expect(run?.args).toContain("--ignore-user-config")
  expect(overridesOf(run?.args)).toMatchObject({
    model: "mine",
    model_reasoning_effort: "high",
    model_providers: { "gate.way": { base_url: "http://127.0.0.1:1" } },
  })
  expect(run?.args.join()).not.toMatch(/secret-token|secret-header|starts/)
  expect(run?.env).toContain("=secret-header")
})

const PROVIDER = 'model_provider = "own"\n[model_providers.own]\n'

test.each([
  [`${PROVIDER}experimental_bearer_token = planted`, "config.toml:3:29 is not valid TOML"],
  [`${PROVIDER}query_params = { api-key = "planted" }`, "query_params in Codex's config.toml"],
  [`${PROVIDER}base_url = "http://127.0.0.1:1/?sig=planted"`, "base_url in Codex's config.toml"],
  ['openai_base_url = "http://me:planted@127.0.0.1:1"', "openai_base_url in Codex's config.toml"],
])("%j starts nothing, and its credential is not repeated", async (config, words) => {
  await using app = await standIn("codex", [good])
  await Bun.write(`${app.repo.home}/.codex/config.toml`, config)
  const { message } = failureOf(await app.run())
  expect(message).toContain(words)
  expect(message).not.toContain("planted")
  expect(app.runs()).toEqual([])
})

test("a password in a provider's address goes by the environment, and a harmless parameter is kept", async () => {
  await using app = await standIn("codex", [good])
  const table = 'base_url = "http://me:planted%21@127.0.0.1:1/v1"\nquery_params = { api-version = "1" }'
  await Bun.write(`${app.repo.home}/.codex/config.toml`, PROVIDER + table)
  await app.run()
  const [run] = app.runs()
  expect(overridesOf(run?.args)).toMatchObject({
    model_providers: { own: { base_url: "http://127.0.0.1:1/v1", query_params: { "api-version": "1" } } },
  })
  expect(run?.env).toContain(`=Basic ${btoa("me:planted!")}`)
})

test.each([['a "b"\n\\ \x7f ] ]'], [[]], [[{ path: "a", enabled: false }]], [{ "a.b": { c: {} } }], [0]])(
  "%j is written as one line of TOML",
  (value) => {
    expect(inlineToml(value)).not.toContain("\n")
    expect(parseToml(`value = ${inlineToml(value)}`, "test")).toEqual({ value })
  },
)

test.each([
  ["auth", 1, "unexpected status 401 Unauthorized: invalid key"],
  ["usage-limit", 1, "You’ve hit your usage limit. Try again at 5:46 PM."],
  ["usage-limit", 4, "exceeded retry limit, last status: 429 Too Many Requests"],
  ["usage-limit", 1, "usage_limit_reached"],
  ["usage-limit", 4, "stream disconnected before completion: Rate limit reached"],
  ["unavailable", 2, "Your access token could not be refreshed because your refresh token was already used."],
  ["too-long", 1, "Codex ran out of room in the model's context window."],
  ["unavailable", 1, "unexpected status 404 Not Found: no such model"],
  ["unavailable", 4, "stream disconnected before completion"],
])("a failed turn is %s after %d runs, whatever was said before it", async (kind, runs, message) => {
  await using app = await standIn("codex", [
    { events: [good.events?.[0], { type: "turn.failed", error: { message } }] },
  ])
  expect(failureOf(await app.run()).kind).toBe(kind)
  expect(app.runs()).toHaveLength(runs)
})

test("the last message is the answer, errors on the way are only shown, and commands and tokens are recorded", async () => {
  const command = "/bin/bash -c 'cat a.ts'"
  const events = [
    { type: "error", message: "Reconnecting... 1/5 (unexpected status 401)" },
    item("agent_message", { text: JSON.stringify(review()) }),
    { type: "item.started", item: { type: "command_execution", command } },
    item("command_execution", { command, aggregated_output: "one", exit_code: 0 }),
    item("command_execution", { command: "never ran", exit_code: null }),
    item("agent_message", { text: `\`\`\`json\n${JSON.stringify(review(claim("Last")))}\n\`\`\`` }),
    { type: "turn.completed", usage: { input_tokens: 1200, cached_input_tokens: 200, output_tokens: 100 } },
  ]
  await using app = await standIn("codex", [{ events }], { price: { input: 1, output: 10, cacheRead: 0 } })
  const result = await app.run()
  expect(titlesOf(result)).toEqual(["Last"])
  expect(result.ok && result.observed.map(({ source }) => source)).toEqual(["cat a.ts", command])
  expect(app.lines()).toEqual([expect.stringContaining("Reconnecting"), "run cat a.ts", "found MAJOR Last"])
  expect(app.usage).toEqual([{ input: 1000, cacheRead: 200, cacheWrite: 0, output: 100, costUsd: 0.002 }])
})

test.each([
  ["/bin/zsh -lc ls", "ls"],
  [`/bin/bash -c "grep 'a b' \\"c\\" "'$HOME'`, `grep 'a b' "c" $HOME`],
  ["/bin/sh -c 'a' extra", "/bin/sh -c 'a' extra"],
])("%s is cited as %s", (reported, cited) => expect(unwrapCommand(reported)).toBe(cited))
