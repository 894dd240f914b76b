import { expect, test } from "bun:test"
import { MAX_TURNS } from "../../../src/backends/api/loop.ts"
import { answer, FINISH, finding, reply, tool, turns, verdict } from "../../support/model-server.ts"
import { answerOf, failureOf, openAgent, titlesOf } from "./agent.ts"

const first = finding({ title: "First" })
const second = finding({ title: "Second" })
const broken = finding({ title: "Second", severity: "awful" })
const read = tool("read_file", { path: "src/a.ts", start_line: 2, end_line: 2 })
const edit = (old: string) => tool("propose_edit", { finding: "F1", path: "plan.md", old, new: "x" })

test("an agent thinks, reads, reports and finishes, and all of it is shown", async () => {
  await using agent = await openAgent(turns(reply([{ thinking: "Hm." }, "Looking.", "", read]), answer(first)))
  expect(answerOf(await agent.run())).toMatchObject({ summary: "Done.", findings: [first.input] })
  expect(agent.model.calls[1]?.results).toStartWith("2\ttwo\n")
  expect(agent.activity.filter(({ kind }) => kind !== "usage")).toEqual([
    { kind: "thinking", delta: "Hm." },
    { kind: "text", delta: "Looking." },
    { kind: "tool", line: "read src/a.ts:2-2" },
    { kind: "found", line: "found MAJOR First" },
  ])
})

test("a finding and the cost so far are shown while the response still streams", async () => {
  const shown = Promise.withResolvers()
  await using agent = await openAgent([answer(first, shown.promise)])
  const kinds: string[] = []
  await agent.run({}, { onActivity: ({ kind }) => kinds.push(kind) && kind === "found" && shown.resolve(kinds) })
  expect(kinds.slice(0, kinds.indexOf("found"))).toContain("usage")
})

test("finish ends the call even beside a look-up", async () => {
  await using agent = await openAgent([answer(read, first)])
  expect(titlesOf(await agent.run())).toEqual(["First"])
  expect(agent.model.calls).toHaveLength(1)
})

test("harmless omissions need no repair", async () => {
  const sparse = { severity: "Minor", title: "T", problem: "P", scenario: "S", fix: "F", line: 0, evidence: null }
  await using agent = await openAgent([reply([tool("report_finding", sparse), tool("finish")])])
  expect(answerOf(await agent.run()).findings).toMatchObject([
    { severity: "minor", category: "", quote: "", line: null, evidence: [], confidence: "medium" },
  ])
})

const FAULTY = {
  prose: reply(["All good. PASS"]),
  silence: reply([]),
  "finish in a response that did not stop for it": reply([FINISH], { stop: "stop_sequence" }),
  "a bad severity": answer(broken),
  "a blank title": answer(finding({ title: " " })),
  "broken JSON": answer(tool("report_finding", '{"title": "Sec')),
  "an unknown tool": answer(tool("constructor")),
  "another role's tool": answer(edit("a")),
  "a question from a reviewer": answer(tool("ask_user", { question: "Why?", options: [] })),
}

test.each(Object.entries(FAULTY))("%s gets one repair turn", async (_, faulty) => {
  await using agent = await openAgent(turns(faulty, answer(second)))
  expect(titlesOf(await agent.run())).toEqual(["Second"])
  agent.model.scripts.others = () => faulty
  expect(failureOf(await agent.run()).kind).toBe("incomplete")
  expect(agent.model.calls).toHaveLength(4)
})

test.each([
  ["nothing", answer()],
  ["only what was recorded", answer(first)],
  ["a recorded finding in other words", answer(finding({ title: "First", problem: "Put another way" }))],
])("a repair that brings %s does not make up for an invalid finding", async (_, repair) => {
  await using agent = await openAgent(turns(answer(first, broken), repair))
  expect(failureOf(await agent.run()).message).toContain("not reported again")
})

test("a finding in a response whose tools were not run must be sent again", async () => {
  await using agent = await openAgent(turns(reply([first, FINISH], { stop: "stop_sequence" }), answer()))
  expect(failureOf(await agent.run()).kind).toBe("incomplete")
})

test("a repair may read first, and what it repeats is kept once", async () => {
  await using agent = await openAgent(turns(answer(first, broken), reply([read]), answer(first, second)))
  expect(titlesOf(await agent.run())).toEqual(["First", "Second"])
})

test("an answer has one repair in all, which a mistyped look-up does not use up", async () => {
  const prose = FAULTY.prose
  await using agent = await openAgent(turns(prose, reply([read]), prose, answer()))
  expect(failureOf(await agent.run()).kind).toBe("incomplete")
  agent.model.scripts.others = turns(reply([tool("read_file")]), reply([read]), prose, answer(first))
  expect(titlesOf(await agent.run())).toEqual(["First"])
})

test("invalid look-ups are plain tool errors, however many there are", async () => {
  const slips = [
    tool("read_file"),
    tool("search", '{"pattern": "a'),
    tool("list_files", { offset: "x" }),
    tool("run_command"),
  ]
  await using agent = await openAgent(
    turns(...slips.map((slip) => reply([slip])), answer(broken), reply(slips), answer(second)),
  )
  expect(titlesOf(await agent.run())).toEqual(["Second"])
  expect(agent.model.calls[1]?.results).toStartWith("Invalid: read_file (path:")
  expect(agent.model.calls[4]?.text).not.toContain("repair")
})

test("an invalid look-up beside finish goes back, until the turn limit", async () => {
  await using agent = await openAgent(turns(answer(tool("read_file"), first), answer()))
  expect(titlesOf(await agent.run())).toEqual(["First"])
  expect(agent.model.calls[1]?.results).toContain("Not finished")
  agent.model.scripts.others = () => answer(tool("read_file"))
  expect(failureOf(await agent.run()).message).toContain(`${MAX_TURNS} turns`)
})

test("an invalid look-up does not hide an invalid finding beside it", async () => {
  await using agent = await openAgent(() => answer(tool("read_file"), broken))
  expect(failureOf(await agent.run()).message).toContain("invalid call: report_finding")
  expect(agent.model.calls).toHaveLength(2)
})

test("a verifier must give a verdict", async () => {
  await using agent = await openAgent(turns(answer(), verdict("refuted")))
  expect(answerOf(await agent.run({ produces: "verdict" })).verdict?.verdict).toBe("refuted")
  agent.model.scripts.others = () => answer()
  expect(failureOf(await agent.run({ produces: "verdict" })).message).toContain("report_verdict")
})

test.each([
  ["T1", answer(tool("report_tier", { tier: "T1" }))],
  [null, answer()],
  [null, FAULTY.prose],
])("a classifier's tier is %p", async (tier, said) => {
  await using agent = await openAgent(() => said)
  expect<unknown>(answerOf(await agent.run({ produces: "tier" })).tier).toBe(tier)
})

test("a refused edit goes back once with the reason, and other findings' edits stand", async () => {
  const question = { question: "Which store?", options: ["Disk"] }
  const absent = tool("propose_edit", { ...edit("absent").input, finding: "F2" })
  await using agent = await openAgent(() => answer(edit("Plan"), absent, tool("ask_user", question)))
  const result = await agent.run({
    produces: "edits",
    checkEdit: ({ old }, taken) => (old === "absent" || taken.length > 0 ? "it fits nowhere" : undefined),
  })
  expect(answerOf(result)).toMatchObject({ edits: [edit("Plan").input], questions: [question] })
  expect(agent.model.calls.map(({ results }) => results.includes("it fits nowhere"))).toEqual([false, true])
})

test("an agent that never finishes is warned, then stopped", async () => {
  await using agent = await openAgent(() => reply([read]))
  expect(failureOf(await agent.run()).message).toContain(`${MAX_TURNS} turns`)
  expect(agent.model.calls).toHaveLength(MAX_TURNS)
  expect(agent.model.calls.at(-1)?.text).toContain("1 response left")
  expect(agent.model.calls[1]?.text).not.toContain("left")
})

test("empty blocks and half characters do not reach the API", async () => {
  await using agent = await openAgent([answer()])
  expect(titlesOf(await agent.run({ system: "", shared: [" ", "cut \ud83d"] }))).toEqual([])
})
