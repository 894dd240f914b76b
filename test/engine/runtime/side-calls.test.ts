import { afterEach, expect, test } from "bun:test"
import { SIDE_JOBS } from "../../../src/engine/agents/jobs.ts"
import { tagged } from "../../../src/engine/base/text/tagged.ts"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { act, openEngine, PLAN, QUEUE, until } from "../../support/engine.ts"
import { answer, reply } from "../../support/model-server.ts"

// The row borrows the prompt of a role that the plan workflow does not use.
const ROLE = "critic"
const KEY = `side/${ROLE}/one`
const REQUEST = { id: "one", findings: [], text: "Why is that?" }

function addJob(isDue, more = {}) {
  SIDE_JOBS[ROLE] = {
    produces: "summary",
    due: (run) => (isDue(run) ? [REQUEST] : []),
    brief: ({ text }) => tagged("question", text),
    ...more,
  }
}

afterEach(() => {
  delete SIDE_JOBS[ROLE]
})

test("a side call runs after the verdict, counts towards the spend, and is not made again on resume", async () => {
  await using engine = await openEngine({ [ROLE]: [answer()] })
  addJob((run) => run.concluded, { omitsTarget: true, label: ({ id }) => `aside ${id}` })
  const session = await engine.start()
  const labels = []
  session.subscribe((update) => update.kind === "call-started" && labels.push(update.label))
  const atVerdict = await until(session, (run) => run.concluded)
  const run = await session.settled()
  expect([outcomeOf(run).status, run.answers[KEY].summary, labels.at(-1)]).toEqual(["passed", "Done.", "aside one"])
  expect(run.spentUsd).toBeGreaterThan(atVerdict.spentUsd)
  await session.close()
  expect((await engine.resume()).status).toBe("passed")
  expect(engine.model.asked(ROLE)).toHaveLength(1)
  expect(engine.model.asked(ROLE)[0].text).toContain("<question>\nWhy is that?\n</question>")
  expect(engine.model.asked(ROLE)[0].text).not.toContain(PLAN.split("\n")[0])
})

test("a side call that fails leaves the pass, and is tried again on resume", async () => {
  await using engine = await openEngine({ [ROLE]: () => reply() })
  addJob(() => true)
  const run = await engine.review()
  expect([run.status, Object.keys(run.failures)]).toEqual(["passed", [KEY]])
  engine.model.scripts[ROLE] = [answer()]
  expect((await engine.resume()).answers).toHaveProperty([KEY])
})

test("a side call stays alive while the run goes on to its verdict, which does not wait for it", async () => {
  const held = Promise.withResolvers()
  await using engine = await openEngine({ [ROLE]: () => held.promise })
  addJob(() => true)
  const session = await engine.start()
  const run = await until(session, ({ concluded }) => concluded)
  expect([outcomeOf(run).status, KEY in run.answers]).toEqual(["passed", false])
  held.resolve(answer())
  expect((await session.settled()).answers).toHaveProperty([KEY])
  expect(engine.model.asked(ROLE)).toHaveLength(1)
})

test("a side call that is no longer due is cancelled, and is no failure", async () => {
  const held = Promise.withResolvers()
  await using engine = await openEngine({ structural: [answer(QUEUE)], [ROLE]: () => held.promise })
  addJob((run) => run.findings.some(({ decision }) => decision.by !== "user"))
  const session = await engine.start({ interactive: true })
  const started = Promise.withResolvers()
  session.subscribe((update) => update.kind === "call-started" && update.call.key === KEY && started.resolve())
  session.start()
  await started.promise
  await act(session, { type: "decide", ids: ["F1"], state: "rejected" })
  held.resolve(answer())
  expect([KEY in session.run.answers, session.run.failures]).toEqual([false, {}])
})
