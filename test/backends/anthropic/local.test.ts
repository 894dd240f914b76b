import { expect, test } from "bun:test"
import { story } from "../../cli/story.ts"
import { USER_FILE } from "../../config/home.ts"
import { answer, reply } from "../../support/model-server.ts"
import { failureOf, openAgent } from "./agent.ts"

const TINY = { model: "tiny" }
// In llama-server's words.
const FULL = reply([], { status: 500, error: { message: "Context size has been exceeded." } })

test("requests that overfill a shared context take turns", async () => {
  const allThere = Promise.withResolvers<void>()
  let arrived = 0
  let inFlight = 0
  await using agent = await openAgent(async () => {
    if (++arrived === 3) allThere.resolve()
    if (arrived <= 3) return allThere.promise.then(() => FULL)
    if (inFlight++ > 0) return FULL
    return answer(() => Bun.sleep(20).then(() => inFlight--))
  }, TINY)
  const results = await Promise.all(["structural", "adversarial", "skeptic"].map((role) => agent.run({ role })))
  expect([results.map(({ ok }) => ok), arrived]).toEqual([[true, true, true], 6])
})

test("a request that overfills the context by itself is not tried again and again", async () => {
  await using agent = await openAgent(() => FULL, TINY)
  expect(failureOf(await agent.run())).toMatchObject({
    kind: "too-long",
    message: expect.stringContaining("larger context"),
  })
  expect(agent.model.calls).toHaveLength(2)
})

test.each([
  [reply(["It looks fine."]), "may have no tool calling"],
  [reply(["It looks"], { stop: "max_tokens", outputTokens: 900 }), "Give the server a larger context"],
])("a weak model's %j fails with advice", async (said, advice) => {
  await using agent = await openAgent(() => said, TINY)
  expect(failureOf(await agent.run()).message).toContain(advice)
})

test("a prompt that the server would cut short is not sent", async () => {
  await using app = await story()
  app.repo.write({ [USER_FILE]: '[backends.api]\nmodel = "tiny"\ncontext_tokens = 2048' })
  const { status, reason } = await app.json(["plan.md"])
  expect([status, app.model.calls]).toEqual(["error", []])
  expect(reason).toContain("context_tokens is 2048")
})
