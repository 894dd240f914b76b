import { expect, test } from "bun:test"
import { checkClaim } from "../../../src/engine/findings/evidence.ts"
import type { Texts } from "../../../src/engine/repo/texts.ts"
import { answer, finding, type Json, reply, type Script, tool, turns, webSearch } from "../../support/model-server.ts"
import { failureOf, openAgent, titlesOf } from "./agent.ts"

const PAGE = "https://example.com/docs/"
const PAUSE = { stop: "pause_turn" }
const toolsOf = (call: Json): string[] => call.body.tools.map(({ name }: Json) => name)

async function searching(script: Script, model?: string) {
  await using agent = await openAgent(script, { model })
  const caveats: string[] = []
  const result = await agent.run({ web: "expected" }, { onCaveat: (said) => caveats.push(said) })
  return { result, caveats, calls: agent.model.calls, usage: agent.usage, activity: agent.activity }
}

test("a call is offered only the tools that it asks for, and can use no other", async () => {
  await using agent = await openAgent(turns(reply([tool("run_command", { command: "true" })]), answer()))
  await agent.run()
  await agent.run()
  const [plain, refusal, none] = agent.model.calls
  expect(refusal?.results).toContain("you cannot run commands in this job")
  expect(none?.body).toEqual(plain?.body)
  agent.model.scripts.others = []
  await agent.run({ runCommand: async () => ({ text: "", isError: false }), web: "expected" })
  expect(toolsOf(agent.model.calls.at(-1))).toEqual([...toolsOf(plain), "run_command", "web_search"])
})

test("a paused turn goes back whole, and its URLs are recorded, shown and paid for", async () => {
  const [query, found] = webSearch("queue limits", [PAGE])
  const script = turns(reply(["Looking.", query], PAUSE), reply([found, { cites: PAGE }], PAUSE), answer(finding()))
  const { result, calls, caveats, usage, activity } = await searching(script)
  expect(result).toMatchObject({ observed: [{ kind: "url", source: PAGE }] })
  const { messages } = calls[2]?.body ?? {}
  expect(messages.map(({ role }: Json) => role)).toEqual(["user", "assistant", "assistant"])
  expect(messages[1].content.at(-1)).toMatchObject({ type: "server_tool_use", input: { query: "queue limits" } })
  expect(messages[2].content.at(-1).citations).toMatchObject([{ url: PAGE }])
  expect(activity).toContainEqual({ kind: "tool", line: 'web "queue limits"' })
  expect(caveats).toEqual([])
  const forSearches = usage.map(
    (u) => (u.costUsd ?? 0) - (u.input * 2 + u.cacheWrite * 2.5 + u.cacheRead * 0.1 + u.output * 10) / 1e6,
  )
  expect(forSearches).toEqual([expect.closeTo(0, 6), expect.closeTo(0.01, 6), expect.closeTo(0, 6)])
})

test("a repair can be asked for while a search is pending", async () => {
  const [query, found] = webSearch("queue limits", [PAGE])
  const { result, calls } = await searching(turns(reply([query, tool("no_such_tool")]), answer(found, finding())))
  expect(titlesOf(result)).toHaveLength(1)
  expect(calls[1]?.results).toContain("one chance to repair")
})

test("pausing for ever is no answer", async () => {
  const { result } = await searching(({ turn }) => reply(webSearch(`query ${turn}`, []), PAUSE))
  expect(failureOf(result).message).toContain("did not finish")
})

test("an unknown model is not offered web search, and that is said", async () => {
  const { calls, caveats } = await searching([], "local-model")
  expect(toolsOf(calls[0])).not.toContain("web_search")
  expect(caveats).toEqual([expect.stringContaining("local-model is not known to have web search")])
})

test("a server that refuses the tool is asked again without it, and that is said", async () => {
  const { result, caveats } = await searching((call) =>
    toolsOf(call).includes("web_search") ? reply([], { status: 400 }) : answer(finding()),
  )
  expect(titlesOf(result)).toHaveLength(1)
  expect(caveats).toEqual([expect.stringContaining("refused the web search tool")])
})

test("a refusal for another cause is not blamed on web search", async () => {
  const { result, caveats } = await searching(() => reply([], { status: 400 }))
  expect([failureOf(result).kind, caveats]).toEqual(["unavailable", []])
})

test("failed searches, and a server that may have dropped the tool, are said", async () => {
  const failed = await searching([answer(...webSearch("queue limits", "unavailable"))])
  expect(failed.caveats).toEqual([expect.stringContaining("failed (unavailable)")])
  expect((await searching([])).caveats).toEqual([expect.stringContaining("is not Anthropic's API")])
})

test.each([
  ["url", "https://EXAMPLE.com/docs#limits", "Anything", true],
  ["url", "https://example.com/docs/other", "", false],
  ["command", "$ wc  -l a.ts", "3 a.ts", true],
  ["command", "wc -l a.ts", "4 a.ts", false],
  ["command", "wc -l b.ts", "3 a.ts", false],
])("%s evidence from %s that quotes %j holds: %p", (kind, source, quote, holds) => {
  const observed = [
    { kind: "url", source: PAGE, text: "A page" },
    { kind: "command", source: "wc -l a.ts", text: "3 a.ts\n[Exit code 0.]" },
  ] as const
  const texts = { canonical: (path: string) => path, read: () => "", exists: () => true } as unknown as Texts
  const claim = finding({ evidence: [{ kind, source, quote }] }).input
  expect(checkClaim(claim, { texts, observed, fixedLines: new Map() }).evidence[0]?.holds).toBe(holds)
})
