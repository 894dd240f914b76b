import { expect, test } from "bun:test"
import { roundLimit } from "../../../src/engine/state/select.ts"
import { cutEverywhere } from "../../support/cut-the-log.ts"
import { openEngine, QUEUE, QUEUE_FIX } from "../../support/engine.ts"
import { answer, fixer, reply, tool } from "../../support/model-server.ts"

const SKEPTIC = { workflow: "skeptic", fix: true }
const tier = (name) => () => answer(tool("report_tier", { tier: name }))
const scripts = (classifier) => ({
  classifier,
  skeptic: (call) => (call.text.includes("in an array") ? answer(QUEUE) : answer()),
  fixer: fixer(QUEUE_FIX),
})
const families = (engine) => engine.model.calls.map(({ role, body }) => `${role} ${body.model.split("-")[1]}`)

test.each([
  ["T0", tier("T0"), "opus", "sonnet", 3],
  ["T2", tier("T2"), "sonnet", "opus", 6],
  ["an unclear answer", () => reply(["It depends."]), "sonnet", "opus", 6],
])("%s picks the models and the rounds", async (_, classifier, reviewer, writer, rounds) => {
  await using engine = await openEngine(scripts(classifier))
  const run = await engine.review(SKEPTIC)
  expect([run.status, roundLimit(run)]).toEqual(["passed", rounds])
  expect([...new Set(families(engine))]).toEqual([
    "classifier haiku",
    `skeptic ${reviewer}`,
    `verifier ${reviewer}`,
    `fixer ${writer}`,
  ])
})

test("the user's model and limit beat the tier's", async () => {
  await using engine = await openEngine(scripts(tier("T1")))
  const run = await engine.review({ ...SKEPTIC, model: "my-own", maxRounds: 9 })
  expect([roundLimit(run), new Set(engine.model.calls.map(({ body }) => body.model))]).toEqual([9, new Set(["my-own"])])
})

test("without a model there is nothing to classify", async () => {
  await using engine = await openEngine()
  expect((await engine.review({ ...SKEPTIC, noModel: true })).status).toBe("unreviewed")
})

test("the log can be cut anywhere", async () => {
  await using engine = await openEngine(scripts(tier("T1")))
  await cutEverywhere(engine, await engine.review(SKEPTIC), SKEPTIC)
}, 60_000)
