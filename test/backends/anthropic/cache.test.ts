import { expect, test } from "bun:test"
import { answer, reply, tool, verdict } from "../../support/model-server.ts"
import { never, openAgent } from "./agent.ts"

test("the first call writes the shared prefix, and every other role reads it", async () => {
  await using agent = await openAgent(() => ({ ...answer(), delays: { firstToken: 30 } }))
  agent.model.scripts.verifier = [verdict("confirmed")]
  await Promise.all(["structural", "adversarial", "skeptic"].map((role) => agent.run({ role })))
  await agent.run({ role: "verifier", produces: "verdict" })
  await agent.run({ role: "fixer", produces: "edits", shared: ["Conventions.", "The plan, changed."] })
  const [first, ...rest] = agent.model.calls.map(({ usage }) => usage)
  expect(first?.cache_read_input_tokens).toBe(0)
  expect(rest.map((usage) => Number(usage.cache_creation_input_tokens) < 50)).toEqual([true, true, true, true])
})

test("each turn reads all of the last from the cache, however many calls it made", async () => {
  const reads = reply(Array.from({ length: 35 }, () => tool("read_file", { path: "plan.md" })))
  await using agent = await openAgent(({ turn }) => (turn < 3 ? reads : answer()))
  await agent.run()
  const sizes = agent.usage.map(({ cacheRead, cacheWrite }) => cacheRead + cacheWrite)
  expect(agent.usage.map(({ cacheRead }) => cacheRead)).toEqual([0, ...sizes.slice(0, 3)])
  expect(agent.model.calls[1]?.results).toContain("at most 30 look-ups")
})

test.each([
  ["streams", answer(never), 60_000],
  ["fails", reply([], { status: 401 }), 60_000],
  ["is slow to begin", reply([], { delays: { firstToken: never() } }), 10],
])("the others set out when the first call %s", async (_, said, stagger) => {
  await using agent = await openAgent(({ role }) => (role === "first" ? said : answer()), { stagger })
  const cancel = new AbortController()
  const first = agent.run({ role: "first" }, { signal: cancel.signal })
  expect((await agent.run({ role: "second" })).ok).toBe(true)
  cancel.abort()
  await first
})

test("of calls that start together, the slowest fills the cache", async () => {
  await using agent = await openAgent(() => answer(), { stagger: 60_000 })
  await Promise.all([agent.run({ role: "quick" }), agent.run({ role: "slow", takesLongest: true })])
  expect(agent.model.calls.map(({ role }) => role)).toEqual(["slow", "quick"])
})

test("no call waits for a prefix that is warm, or for another prefix", async () => {
  await using agent = await openAgent([], { stagger: 60_000 })
  agent.model.scripts.slow = () => reply([], { delays: { firstToken: never() } })
  await agent.run()
  const cancel = new AbortController()
  const slow = agent.run({ role: "slow" }, { signal: cancel.signal })
  const results = await Promise.all([agent.run(), agent.run({ shared: ["Another plan."] })])
  expect(results.map(({ ok }) => ok)).toEqual([true, true])
  cancel.abort()
  await slow
})

test.each([
  [undefined, undefined, "claude-sonnet-5-6", "adaptive", 10],
  [undefined, "large", "claude-opus-5-6", "adaptive", 20],
  ["haiku", "large", "claude-haiku-5-5", "adaptive", 0.5],
  ["claude-haiku-4-5-20251001", undefined, "claude-haiku-4-5-20251001", "enabled", 5],
] as const)("model %p and size %p mean %s", async (model, size, id, thinking, outputPrice) => {
  await using agent = await openAgent([{ ...answer(), outputTokens: 1e6 }], { model })
  await agent.run({ size })
  expect(agent.model.calls[0]?.body).toMatchObject({ model: id, thinking: { type: thinking } })
  expect(agent.usage[0]?.costUsd).toBeCloseTo(outputPrice, 1)
})

test("nothing is assumed of an unknown model", async () => {
  await using agent = await openAgent([], { model: "local-coder" })
  await agent.run()
  expect(JSON.stringify(agent.model.calls[0]?.body)).not.toMatch(/"(cache_control|thinking|output_config)"/)
  expect(agent.usage).toMatchObject([{ output: 100, costUsd: null }])
})
