import { expect, test } from "bun:test"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import {
  act,
  CLEANUP,
  CLEANUP_FIX,
  like,
  openEngine,
  PLAN,
  QUEUE,
  QUEUE_FIX,
  ROUNDING,
  ROUNDING_FIX,
  rowOf,
  until,
} from "../../support/engine.ts"
import { answer, fixer, tool, verdict } from "../../support/model-server.ts"

const TUI = { interactive: true }
const fixAll = fixer(ROUNDING_FIX, QUEUE_FIX, CLEANUP_FIX)
const CLOSE = { type: "close-triage" }
const decide = (state, ...ids) => ({ type: "decide", state, ids })
const approveAll = ({ proposal }) => ({ type: "approve", edits: proposal.edits.map(({ id }) => id) })

test("a late verdict never overrides the user", async () => {
  const [asked, held] = [Promise.withResolvers(), Promise.withResolvers()]
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    verifier: [{ blocks: [asked.resolve, held.promise, ...verdict("refuted").blocks] }],
  })
  const session = await engine.start(TUI)
  await session.settled()
  session.send({ type: "verify", ids: ["F1"] })
  await asked.promise
  session.send(decide("accepted", "F1"))
  held.resolve()
  expect((await session.settled()).findings[0].decision).toMatchObject({ state: "accepted", by: "user" })
})

test("a touched row keeps its id and decision when a slower reviewer repeats it", async () => {
  const held = Promise.withResolvers()
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    adversarial: [answer(held.promise, like(CLEANUP, { severity: "blocker" }), QUEUE)],
  })
  const session = await engine.start(TUI)
  await until(session, (run) => run.findings.length === 1)
  session.send(decide("rejected", "F1"))
  held.resolve()
  const { findings } = await session.settled()
  expect(findings.map(({ id, decision, reports }) => [id, decision.state, reports.length])).toEqual([
    ["F1", "rejected", 2],
    ["F2", "open", 1],
  ])
})

test("a rejection is remembered across runs until the user overrules it", async () => {
  await using engine = await openEngine({ structural: () => answer(QUEUE) })
  const first = await engine.start(TUI)
  await first.settled()
  await act(first, decide("rejected", "F1"), { type: "note", id: "F1", text: "We never deploy" })
  await first.close()

  const second = await engine.start(TUI)
  expect((await second.settled()).findings[0].decision.reason).toContain("We never deploy")
  expect(outcomeOf(second.run).status).toBe("passed")
  await act(second, decide("accepted", "F1"))
  expect(outcomeOf(second.run).status).toBe("blocked")
  await second.close()
  expect((await engine.review()).status).toBe("blocked")
})

test("undo takes back a decision and its memory, and a blocking finding cannot be skipped", async () => {
  await using engine = await openEngine({ structural: () => answer(QUEUE) })
  const session = await engine.start(TUI)
  await session.settled()
  expect(session.send(decide("skipped", "F1"))).toContain("cannot be skipped")
  await act(session, decide("rejected", "F1"), { type: "undo" })
  expect(session.run.findings[0].decision.state).toBe("open")
  await session.close()
  expect((await engine.review()).status).toBe("blocked")
})

test("an edit that is switched off leaves its finding open, and a note goes back to the fixer", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE, CLEANUP)], fixer: fixAll })
  const session = await engine.start(TUI)
  await session.settled()
  await act(session, CLOSE)
  const { proposal } = await act(session, { type: "send-back", note: "Name the table" })
  expect(engine.model.asked("fixer")[1].text).toContain("Name the table")
  expect(await act(session, { type: "approve", edits: [proposal.edits[0].id] })).toMatchObject({ kind: "triage" })
  expect([QUEUE, CLEANUP].map((call) => rowOf(session.run, call).decision.state)).toEqual(["fixed", "accepted"])
})

test("the answer to a fixer's question is recorded under Decisions", async () => {
  const question = "Where should mail wait?"
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    fixer: (call) =>
      call.nth === 0 ? answer(tool("ask_user", { question, options: ["Outbox", "Redis"] })) : fixAll(call),
  })
  const session = await engine.start(TUI)
  await session.settled()
  expect(await act(session, CLOSE)).toMatchObject({ kind: "question" })
  await act(session, approveAll(await act(session, { type: "reply", question, answer: "Outbox" })))
  expect(engine.plan()).toMatch(/outbox table[\s\S]*Decisions[\s\S]*Where should mail wait\?[\s\S]*Outbox/)
  expect(outcomeOf(session.run).status).toBe("passed")
})

test("done by hand is judged by the next review", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE), answer(QUEUE)] })
  const session = await engine.start(TUI)
  await session.settled()
  await act(session, decide("fixed", "F1"), CLOSE)
  expect(session.run.findings).toMatchObject([{ returned: true, decision: { state: "open" } }])
})

test("a wrong merge is split into rows that are screened afresh", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], adversarial: [answer(QUEUE)] })
  const session = await engine.start(TUI)
  expect((await session.settled()).findings[0].decision.reason).toBe("2 reviewers agree")
  await act(session, { type: "split", id: "F1" })
  expect(session.run.findings.map(({ id, decision }) => [id, decision.state])).toEqual([
    ["F1", "open"],
    ["F2", "open"],
  ])
})

test("going back to the best round restores its text and reopens what was fixed since", async () => {
  await using engine = await openEngine({
    structural: [answer(ROUNDING), answer(QUEUE, like(CLEANUP, { quote: "round the total once" }))],
    fixer: fixAll,
  })
  const session = await engine.start(TUI)
  await session.settled()
  await act(session, approveAll(await act(session, CLOSE)))
  expect(await act(session, CLOSE)).toMatchObject({ kind: "pause", reason: "diverging" })
  expect(await act(session, { type: "restore" })).toMatchObject({ kind: "triage" })
  expect(engine.plan()).toBe(PLAN)
  expect(session.run.findings.map(({ decision }) => decision.state)).toEqual(["accepted", "accepted", "skipped"])
  expect(outcomeOf(session.run).status).toBe("blocked")
})

test("without a model the user's own finding blocks until they edit its line", async () => {
  await using engine = await openEngine()
  const session = await engine.start({ ...TUI, noModel: true })
  await session.settled()
  const stalled = await act(
    session,
    { type: "add", severity: "major", title: "Use a table", path: "plan.md", line: 7 },
    CLOSE,
  )
  expect(stalled.stalled).toContain("No model")
  engine.repo.write({ "plan.md": PLAN.replace("an array", "a table") })
  await act(session, CLOSE)
  expect([outcomeOf(session.run).status, session.run.rounds.length]).toEqual(["unreviewed", 2])
})

test("undo cannot bring back a decision that was made on a milder finding", async () => {
  const held = Promise.withResolvers()
  await using engine = await openEngine({
    structural: [answer(like(QUEUE, { severity: "nit" }))],
    adversarial: [answer(held.promise, like(QUEUE, { severity: "blocker" }))],
  })
  const session = await engine.start(TUI)
  await until(session, (run) => run.findings.length === 1)
  session.send(decide("accepted", "F1"))
  held.resolve()
  await session.settled()
  expect(session.send({ type: "undo" })).toContain("no decision")
})

test("overruling a remembered rejection can be undone", async () => {
  await using engine = await openEngine({ structural: () => answer(QUEUE) })
  for (const commands of [[decide("rejected", "F1")], [decide("accepted", "F1"), { type: "undo" }]]) {
    const session = await engine.start(TUI)
    await session.settled()
    await act(session, ...commands)
    await session.close()
  }
  expect((await engine.review()).status).toBe("passed")
})

test("editing another copy of the quote leaves the finding open", async () => {
  await using engine = await openEngine(
    { structural: [answer(like(QUEUE, { line: 7 }))] },
    { "plan.md": `${PLAN}\nIn short: Keep unsent mail in an array, then send it.\n` },
  )
  const session = await engine.start(TUI)
  await session.settled()
  engine.repo.write({ "plan.md": PLAN })
  session.refresh()
  expect((await session.settled()).findings[0].decision.state).toBe("open")
})

test("a late report on text that the user has rewritten needs no fixer", async () => {
  const held = Promise.withResolvers()
  await using engine = await openEngine({ structural: [answer(held.promise, QUEUE)] })
  const session = await engine.start(TUI)
  await until(session, (run) => "r1/review/adversarial" in run.answers)
  engine.repo.write({ "plan.md": PLAN.replace("an array", "a table") })
  session.refresh()
  await until(session, (run) => run.current.documents[0].text.includes("a table"))
  held.resolve()
  expect(outcomeOf(await session.settled()).status).toBe("passed")
  expect(engine.model.asked("fixer")).toEqual([])
})

test("a pass is withdrawn if the plan is edited before the user quits", async () => {
  await using engine = await openEngine()
  const session = await engine.start(TUI)
  await session.settled()
  engine.repo.write({ "plan.md": `${PLAN}More.\n` })
  await session.close()
  expect(outcomeOf(session.run).status).toBe("paused")
})
