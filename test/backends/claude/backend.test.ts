import { expect, test } from "bun:test"
import { modelFor } from "../../../src/backends/claude/user-settings.ts"
import { answerOf, failureOf, titlesOf } from "../anthropic/agent.ts"
import { claim, review } from "../program/caller.ts"
import { result, says, standIn } from "../program/stand-in.ts"

const good = says("claude", review())
const streamed = (event: unknown) => ({ type: "stream_event", event })
const request = (model: string) => [
  { type: "system", subtype: "status", status: "requesting" },
  streamed({ type: "message_start", message: { model, usage: { input_tokens: 1000 } } }),
  streamed({ type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "Hm." } }),
  streamed({ type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 100 } }),
  streamed({ type: "message_stop" }),
]
const use = (name: string, input: unknown, is_error = false) => [
  { type: "assistant", message: { content: [{ type: "tool_use", id: "t", name, input }] } },
  { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "t", is_error }] } },
]
const limit = (status: string) => ({ type: "rate_limit_event", rate_limit_info: { status, resetsAt: 1907712000 } })
const failed = (error: string | null, fields = {}) => [
  { type: "assistant", error },
  result({ is_error: true, result: "Words.", structured_output: review(), ...fields }),
]

test("it is confined to reading, on the workflow's model unless the user names one", async () => {
  await using app = await standIn("claude", [good])
  await app.run({ size: "large" })
  const args = app.runs()[0]?.args.join(" ")
  expect(args).toContain("--safe-mode --restricted --strict-mcp-config")
  expect(args).toMatch(/--tools Read,Grep,Glob --.*--model opus$/s)
  await using named = await standIn("claude", [good], { model: "fable", effort: "max" })
  await named.run({ size: "large" })
  expect(named.runs()[0]?.args.slice(-4)).toEqual(["--model", "fable", "--effort", "max"])
})

test("secrets are denied, and of the user's settings only the login and denials are kept", async () => {
  const before = `for arg; do case "$arg" in */settings.json) cp "$arg" "$STAGE/settings" ;; esac; done`
  await using app = await standIn("claude", [{ ...good, before }], {}, { "[id]/.env": "", ".env.example": "" })
  const own = { apiKeyHelper: "vault", hooks: {}, permissions: { allow: ["Bash"], deny: ["Read(./private)"] } }
  await Bun.write(`${app.repo.home}/.claude/settings.json`, JSON.stringify(own))
  await app.run()
  const deny = [`Read(/${app.repo.root}/.git)`, `Read(/${app.repo.root}/\\[id\\]/.env)`, "Read(./private)"]
  expect(JSON.parse(app.read("settings"))).toEqual({
    apiKeyHelper: "vault",
    env: expect.objectContaining({ DISABLE_AUTO_COMPACT: "1" }),
    permissions: { allow: [], deny },
  })
})

test.each([
  ["auth", failed("authentication_failed", { api_error_status: 401 })],
  ["auth", failed(null, { api_error: "no_credential" })],
  ["usage-limit", failed("rate_limit")],
  ["usage-limit", failed("billing_error", { api_error_status: 400 })],
  ["usage-limit", [limit("rejected"), ...failed(null)]],
  ["usage-limit", [limit("rejected")]],
  ["usage-limit", [{ type: "assistant", error: "rate_limit" }]],
  ["usage-limit", failed(null, { subtype: "error_max_budget_usd" })],
  ["auth", [{ type: "assistant", error: "authentication_failed" }]],
  ["auth", failed("authentication_failed", { is_error: false })],
  ["too-long", failed("invalid_request", { api_error_status: 400, terminal_reason: "prompt_too_long" })],
  ["unavailable", failed("model_not_found", { api_error_status: 404 })],
  ["incomplete", failed(null, { subtype: "error_max_turns" })],
  ["refused", [result({ stop_reason: "refusal" })]],
])("%s is told from the status, and not tried again (%#)", async (kind, events) => {
  await using app = await standIn("claude", [{ events, after: "exit 1" }])
  expect(failureOf(await app.run()).kind).toBe(kind)
  expect(app.runs()).toHaveLength(1)
})

test("one that waits for its usage limit to reset is stopped, and one that gets past it is not", async () => {
  await using waits = await standIn("claude", [{ events: [limit("rejected")], after: "sleep 600" }])
  expect(failureOf(await waits.run()).kind).toBe("usage-limit")
  const after = `sleep 0.3; echo '${JSON.stringify(good.events?.[0])}'`
  const events = [limit("rejected"), ...request("any")]
  await using goesOn = await standIn("claude", [{ events, after }], { timing: { grace: 20 } })
  expect(titlesOf(await goesOn.run())).toEqual([])
})

test("an overloaded server is tried again, and words about limits are no failure", async () => {
  const answer = review(claim("Not logged in: usage limit reached, API Error 401"))
  const events = [limit("allowed_warning"), result({ structured_output: answer, result: JSON.stringify(answer) })]
  await using app = await standIn("claude", [{ events: failed("overloaded", { api_error_status: 529 }) }, { events }])
  expect(titlesOf(await app.run())).toHaveLength(1)
})

test("an answer that Claude Code sent back still counts", async () => {
  const events = [
    ...use("StructuredOutput", review(claim("Kept", { severity: "Major" })), true),
    ...(good.events ?? []),
  ]
  await using app = await standIn("claude", [{ events }])
  expect(titlesOf(await app.run())).toEqual(["Kept"])
})

test("look-ups and thinking are shown", async () => {
  const looks = [use("Read", { file_path: "a.ts", offset: 30, limit: 51 }), use("Grep", { pattern: "x", path: "src" })]
  await using app = await standIn("claude", [{ events: [...request("any"), ...looks.flat(), ...(good.events ?? [])] }])
  answerOf(await app.run())
  expect(app.lines()).toEqual(["read a.ts:30-80", 'search "x" in src'])
  expect(app.activity).toContainEqual({ kind: "thinking", delta: "Hm." })
})

test.each([
  ["claude-sonnet-5-6", "list", null, [0.003, 0.007]],
  ["claude-newer-than-we-know", "list", null, [0.01]],
  ["unknown-to-both", "unknown", null, [null]],
  ["unknown-to-both", "unknown", { input: 1, output: 10, cacheRead: 0 }, [0.002, 0.001]],
])("%s is billed in full and only once (%#)", async (model, costBasis, price, costs) => {
  const modelUsage = { [model]: { inputTokens: 2000, outputTokens: 100, costBasis } }
  const events = [...request(model), result({ structured_output: review(), total_cost_usd: 0.01, modelUsage })]
  await using app = await standIn("claude", [{ events }], { price })
  await app.run()
  expect(app.usage.map(({ costUsd }) => costUsd && Number(costUsd.toFixed(6)))).toEqual(costs)
  expect(app.usage.reduce((sum, { input }) => sum + input, 0)).toBe(2000)
})

test("it is stopped at the spend limit", async () => {
  const events = [...request("claude-sonnet-5-6"), request("claude-sonnet-5-6")[0]]
  await using app = await standIn("claude", [{ events, after: "sleep 600" }])
  expect(failureOf(await app.run({}, { budget: () => 1 - app.usage.length })).kind).toBe("spend-limit")
})

test.each([
  ["too-long", [{ type: "system", subtype: "compact_boundary" }, result({ structured_output: review() })]],
  ["incomplete", [result({ structured_output: review(), terminal_reason: "max_turns" })]],
])("an answer after compaction, or at the turn limit, is %s", async (kind, events) => {
  await using app = await standIn("claude", [{ events }])
  expect(failureOf(await app.run()).kind).toBe(kind)
})

test.each([
  [{}, { model: "opus" }, "sonnet"],
  [{ ANTHROPIC_MODEL: "house" }, {}, "house"],
  [{}, { env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "pinned" } }, "pinned"],
  [{ CLAUDE_CODE_USE_BEDROCK: "1" }, { model: "arn:profile" }, "arn:profile"],
])("with the variables %j and the settings %j, the model is %s", (env, settings, model) => {
  expect(modelFor({ program: "claude", env }, settings)).toBe(model)
})

test("a program that reads no messages while it runs is told that it has no commands, and the report says so", async () => {
  await using app = await standIn("claude", [good])
  await app.run({ runCommand: async () => ({ text: "", isError: false }) })
  expect(app.runs()[0]?.args.join()).toContain("You cannot run commands")
  expect(app.caveats).toEqual([expect.stringContaining("did not take the run_command tool")])
})

test("a token under its second name reaches it, and loopback joins the hosts that skip the proxy", async () => {
  const env = { REVIEW_TUI_CLAUDE_TOKEN: "dummy", NO_PROXY: "intranet.test", CLAUDE_CODE_EFFORT_LEVEL: "max" }
  await using app = await standIn("claude", [good], { env, effort: "low" })
  await app.run()
  expect(app.runs()[0]?.env).toContain("CLAUDE_CODE_OAUTH_TOKEN=dummy")
  expect(app.runs()[0]?.env).toContain("no_proxy=intranet.test,localhost,127.0.0.1")
  expect(app.runs()[0]?.env).not.toContain("CLAUDE_CODE_EFFORT_LEVEL")
})
