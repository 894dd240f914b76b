import { expect, test } from "bun:test"
import { answer, FINISH, finding, type ReplyOptions, reply, tool } from "../../support/model-server.ts"
import { failureOf, KEY, never, openAgent, titlesOf } from "./agent.ts"

const dropped = [finding({ title: "Dropped" }), FINISH]
const kept = answer(finding({ title: "Kept" }))

test.each<[ReplyOptions, string, number]>([
  [{ status: 500 }, "server error", 0],
  [{ ending: "cut" }, "cut short", 1],
  [{ ending: "error" }, "overloaded", 1],
  [{ stop: "schema_enforcement_failed" }, "schema", 1],
  [{ stop: "pause_turn" }, "paused", 1],
])("%j is retried three times and leaves nothing but its cost", async (fault, cause, billed) => {
  const failing = reply(dropped, fault)
  await using agent = await openAgent([failing, failing, failing, kept, failing, failing, failing, failing])
  expect(titlesOf(await agent.run())).toEqual(["Kept"])
  expect(agent.usage.filter(({ output, costUsd }) => output > 1 && costUsd)).toHaveLength(3 * billed + 1)
  expect(agent.activity).toContainEqual({ kind: "notice", line: expect.stringContaining(cause) })
  expect(failureOf(await agent.run())).toEqual({ kind: "unavailable", message: expect.stringContaining(cause) })
  expect(agent.model.calls).toHaveLength(8)
})

test.each<[ReplyOptions, string, string]>([
  [{ stop: "max_tokens" }, "incomplete", "output tokens"],
  [{ stop: "model_context_window_exceeded" }, "too-long", "context window"],
  [{ status: 400, error: { message: "prompt is too long: 2000000 tokens" } }, "too-long", "smaller part"],
  [{ status: 413 }, "too-long", "smaller part"],
  [{ status: 401, error: { message: `bad key ${KEY}` } }, "auth", "ANTHROPIC_API_KEY"],
  [{ status: 403 }, "auth", "denied"],
  [{ status: 402 }, "usage-limit", "add credit"],
  [{ status: 429, error: { details: { error_code: "enforced_spend_limit_reached" } } }, "usage-limit", "resume"],
  [{ status: 429, error: { details: { error_code: "contract_spend_limit_reached" } } }, "usage-limit", "resume"],
  [{ status: 529, headers: { "x-should-retry": "false" } }, "unavailable", "overloaded"],
  [{ status: 429, headers: { "retry-after-ms": "", "retry-after": "3600" } }, "usage-limit", "60 min"],
  [{ status: 404 }, "unavailable", "does not know claude-sonnet"],
  [{ ending: "error", error: { type: "authentication_error" } }, "auth", "ANTHROPIC_API_KEY"],
])("%j fails at once as %s", async (fault, kind, words) => {
  await using agent = await openAgent(() => reply(dropped, fault))
  const failure = failureOf(await agent.run())
  expect<unknown>(failure).toEqual({ kind, message: expect.stringContaining(words) })
  expect(failure.message).not.toContain(KEY)
  expect(agent.model.calls).toHaveLength(1)
})

test("silence before or within a stream times out and is retried", async () => {
  const silent = [reply([], { delays: { firstToken: never() } }), answer("Thinking", never)]
  await using agent = await openAgent(({ nth }) => silent[nth] ?? kept, { idle: 400 })
  expect(titlesOf(await agent.run())).toEqual(["Kept"])
  expect(agent.activity).toContainEqual({ kind: "notice", line: expect.stringContaining("timed out") })
})

test("a server that is gone is named", async () => {
  await using agent = await openAgent([])
  await agent.model[Symbol.asyncDispose]()
  expect(failureOf(await agent.run()).message).toContain(`no connection to ${new URL(agent.model.url).host}`)
})

const inAMinute = reply([], { status: 429, headers: { "retry-after-ms": "", "retry-after": "60" } })

test.each([429, 503, 529])("a long run of %d is waited out, and the turns before it are kept", async (status) => {
  let refusals = 0
  await using agent = await openAgent(({ turn }) => {
    if (turn === 0) return reply([finding({ title: "Early" })])
    return refusals++ < 15 ? reply([], { status }) : kept
  })
  expect(titlesOf(await agent.run())).toEqual(["Early", "Kept"])
  expect(agent.usage).toHaveLength(2)
  agent.model.scripts.others = () => reply([], { status })
  expect(failureOf(await agent.run()).message).toContain("Gave up after 21 tries")
})

test("a long retry-after is counted down in full", async () => {
  await using agent = await openAgent([inAMinute])
  const cancel = new AbortController()
  const seen: unknown[] = []
  await agent.run({}, { signal: cancel.signal, onActivity: (activity) => seen.push(activity) > 1 && cancel.abort() })
  expect(seen).toEqual([
    { kind: "notice", line: expect.stringMatching(/^trying again in 60 s: rate limited/) },
    { kind: "notice", line: expect.stringMatching(/^trying again in \d+ s/), replacesLast: true },
  ])
})

test("a refused call goes to Opus 4.8 once, and the report is told", async () => {
  const refusal = reply(dropped, { stop: "refusal" })
  await using agent = await openAgent([refusal, kept, refusal, refusal])
  const caveats: string[] = []
  const hooks = { onCaveat: (caveat) => caveats.push(caveat) }
  expect(titlesOf(await agent.run({}, hooks))).toEqual(["Kept"])
  expect(failureOf(await agent.run({}, hooks)).kind).toBe("refused")
  expect(agent.model.calls.map(({ body }) => body.model.slice(7))).toEqual([
    "sonnet-5-6",
    "opus-4-8",
    "sonnet-5-6",
    "opus-4-8",
  ])
  expect(caveats).toEqual([expect.stringContaining("so claude-opus-4-8 did it")])
})

test.each([
  ["text", answer("Working", never), 1],
  ["notice", inAMinute, 0],
])("cancelling at the first %s ends the call and reports what was billed", async (at, said, billed) => {
  await using agent = await openAgent([said])
  const cancel = new AbortController()
  const result = await agent.run({}, { signal: cancel.signal, onActivity: ({ kind }) => kind === at && cancel.abort() })
  expect(failureOf(result).kind).toBe("cancelled")
  expect([agent.model.calls.length, agent.usage.length]).toEqual([1, billed])
})

test.each([
  ["next turn", reply([tool("list_files")])],
  ["retry", reply(["Hm"], { ending: "cut" })],
  ["repair", reply(["Fine."])],
])("with the budget spent there is no %s and no new call", async (_, said) => {
  await using agent = await openAgent(() => said)
  const budget = () => 1 - agent.usage.length
  expect(failureOf(await agent.run({}, { budget })).kind).toBe("spend-limit")
  expect(failureOf(await agent.run({}, { budget })).kind).toBe("spend-limit")
  expect(agent.model.calls).toHaveLength(1)
})
