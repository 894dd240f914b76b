import { expect, test } from "bun:test"
import { caveatsOf, conditionsOf } from "../../../src/engine/rules/conditions.ts"
import { goVerdictOf } from "../../../src/engine/rules/outcome.ts"
import { planStatus } from "../../../src/engine/storage/status.ts"
import { cutEverywhere } from "../../support/cut-the-log.ts"
import { act, like, openEngine, PLAN, QUEUE, QUEUE_FIX, ROUNDING, rowOf } from "../../support/engine.ts"
import { answer, fixer, reply, tool, turns, verdict } from "../../support/model-server.ts"
import { sandboxTest } from "../../support/sandbox.ts"

const DEBATE = { workflow: "debate", fix: true }
const BLOCKER = like(QUEUE, { severity: "blocker" })
const NOTE = "Statements must never go out on a Sunday."
const objects = (call) => (call.text.includes("in an array") ? answer(BLOCKER) : answer())
const ran = (source, quote) => ({ confidence: "high", evidence: [{ kind: "command", source, quote }] })

sandboxTest("evidence is held against what the critic really ran, and open majors become conditions", async () => {
  const proven = like(ROUNDING, { ...ran("cat src/invoice.ts", "cents = 100"), effort: "one line" })
  const invented = like(QUEUE, ran("redis-cli ping", "PONG"))
  await using engine = await openEngine({
    critic: turns(reply([tool("run_command", { command: "cat src/invoice.ts" })]), answer(invented, proven)),
  })
  const run = await engine.review(DEBATE)
  expect([run.status, goVerdictOf(run)]).toEqual(["conditional", "CONDITIONAL GO"])
  expect(rowOf(run, QUEUE)).toMatchObject({ severity: "major", decision: { state: "open" } })
  expect(conditionsOf(run)).toMatchObject([
    { condition: ROUNDING.input.title, effort: "one line", priority: "high" },
    { condition: `UNVERIFIABLE: ${QUEUE.input.title}`, effort: null, priority: "medium" },
  ])
})

test("a major whose evidence partly holds stays a condition", async () => {
  const evidence = ["cents = 100", "not there"].map((quote) => ({ kind: "file", source: "src/invoice.ts", quote }))
  await using engine = await openEngine({ critic: [answer(like(ROUNDING, { evidence }))] })
  expect(conditionsOf(await engine.review(DEBATE))).toMatchObject([{ condition: ROUNDING.input.title }])
})

test("a conditional go approves the plan only once it is signed off", async () => {
  await using engine = await openEngine({ critic: [answer(QUEUE)] })
  const run = await engine.review(DEBATE)
  expect((await planStatus(engine.store, engine.target)).approved).toBe(false)
  const session = await engine.reopen({ interactive: true }, run.id)
  await act(session)
  await act(session, { type: "sign-off" })
  await session.close()
  expect((await planStatus(engine.store, engine.target)).approved).toBe(true)
})

test("a blocker without proof is a no-go if the verifier cannot settle it", async () => {
  await using engine = await openEngine({ critic: objects, verifier: () => verdict("unverifiable") })
  const run = await engine.review(DEBATE)
  expect([run.status, goVerdictOf(run), engine.model.asked("fixer")]).toEqual(["blocked", "NO-GO", []])
})

test("the log can be cut anywhere", async () => {
  await using engine = await openEngine({ critic: objects, fixer: fixer(QUEUE_FIX) })
  const run = await engine.review(DEBATE)
  expect(goVerdictOf(run)).toBe("GO")
  await cutEverywhere(engine, run, DEBATE)
}, 60_000)

const weavesIn = fixer([{ input: { title: NOTE, path: "plan.md" } }, `> ${NOTE}`, "Send on weekdays only."])

test.each([
  ["after a pass", answer()],
  ["while the critic had not answered", reply([], { status: 400 })],
])("what the user writes %s goes to the fixer before the critic", async (_, first) => {
  await using engine = await openEngine({
    critic: (call) => (call.text.includes("weekdays") ? answer() : first),
    fixer: weavesIn,
  })
  await engine.review(DEBATE)
  engine.repo.write({ "plan.md": `${PLAN}\n> ${NOTE}\n` })
  engine.model.calls.length = 0
  const run = await engine.resume(DEBATE)
  expect(engine.model.calls.map(({ role }) => role)).toEqual(["fixer", "critic"])
  expect(run.findings).toMatchObject([
    { severity: "blocker", lead: { title: NOTE, line: 12 }, decision: { state: "fixed" } },
  ])
  expect([run.status, engine.plan()]).toEqual(["passed", `${PLAN}\nSend on weekdays only.\n`])
})

test("no verifier is asked about a note, and one that is not worked in blocks", async () => {
  await using engine = await openEngine({ critic: objects })
  const session = await engine.start({ workflow: "debate", interactive: true })
  await act(session)
  engine.repo.write({ "plan.md": `${PLAN}\n<!-- ${NOTE} -->\n` })
  session.refresh()
  await act(session, { type: "decide", ids: ["F1"], state: "rejected" })
  await act(session)
  expect(session.send({ type: "verify", ids: ["F2"] })).toContain("No verifier")
  await act(session, { type: "close-triage" })
  expect(goVerdictOf(session.run)).toBe("NO-GO")
})

test("at a no-go the plan can be drafted afresh from its blockers", async () => {
  const fresh = "# Send statements\n\nPut mail in the outbox table. Verify with the mail tests.\n"
  await using engine = await openEngine({
    critic: objects,
    author: [answer(tool("propose_edit", { finding: "", path: "plan.md", old: "", new: fresh }))],
  })
  const session = await engine.start({ workflow: "debate", interactive: true, maxRounds: 1 })
  await act(session)
  expect(await act(session, { type: "close-triage" })).toMatchObject({ reason: "round-limit" })
  await act(session, { type: "redraft" })
  expect([goVerdictOf(session.run), engine.plan()]).toEqual(["GO", fresh])
  for (const given of [QUEUE.input.title, "Send statements by mail"])
    expect(engine.model.asked("author")[0].text).toContain(given)
  expect(engine.model.asked("critic")[1].text).not.toContain(QUEUE.input.title)
})

test("files that define success go to both sides; without them a plan with no check gets a reminder", async () => {
  await using engine = await openEngine({ critic: objects, fixer: fixer(QUEUE_FIX) })
  const reminds = (run) => caveatsOf(run).some((text) => text.includes("how it will be verified"))
  expect(reminds(await engine.review({ workflow: "debate" }))).toBe(true)
  engine.repo.write({ "e2e_features.json": '{"feature":"a statement arrives"}' })
  expect(reminds(await engine.review(DEBATE))).toBe(false)
  for (const role of ["critic", "fixer"]) expect(engine.model.asked(role).at(-1).text).toContain("a statement arrives")
})

test("without --fix a note stops the run before the critic is paid", async () => {
  await using engine = await openEngine({ fixer: weavesIn })
  await engine.review({ workflow: "debate" })
  engine.repo.write({ "plan.md": `${PLAN}\n> ${NOTE}\n` })
  engine.model.calls.length = 0
  expect([(await engine.resume({ workflow: "debate" })).status, engine.model.calls]).toEqual(["blocked", []])
  expect((await engine.resume(DEBATE)).status).toBe("passed")
  expect(engine.model.calls.map(({ role }) => role)).toEqual(["fixer", "critic"])
})

const STYLED = `${PLAN}\n* Keep the café's mail *short* and\n  plain.\n\n|a|b|\n|-|-|\n|n < 3|2|\n\nThe end.\n`
const formatted = `${PLAN}\n- Keep the café’s mail _short_ and plain.\n\n| a | b |\n| --- | --- |\n| n < 3 | 2 |\n\nThe end.\n`

test.each([
  ["other line ends and encoding", Buffer.from(`\ufeff${STYLED.replaceAll("\n", "\r\n")}`, "utf16le"), []],
  ["other spaces and accents", STYLED.replaceAll(" mail", "\u00a0mail").normalize("NFD"), []],
  ["a formatter's changes", formatted, []],
  ["a formatter's changes and a note", `${formatted}\n${NOTE}\n`, [NOTE]],
  ["one sign changed", STYLED.replace("<", ">"), ["|n > 3|2|"]],
])("in a plan saved with %s, only new wording is a note", async (_, saved, titles) => {
  await using engine = await openEngine()
  engine.repo.write({ "plan.md": STYLED })
  await engine.review({ workflow: "debate" })
  engine.repo.write({ "plan.md": saved })
  expect((await engine.resume({ workflow: "debate" })).findings.map(({ lead }) => lead.title)).toEqual(titles)
})
