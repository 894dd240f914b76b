import { expect, test } from "bun:test"
import { saysUnfinished } from "../../../src/engine/tools/written-answer.ts"
import { CLEANUP, like, openEngine, QUEUE, QUEUE_FIX } from "../../support/engine.ts"
import { FINISH, fixer, reply, tool, verdict } from "../../support/model-server.ts"

const finish = (summary) => tool("finish", { summary })
const inTurns =
  (...responses) =>
  ({ turn }) =>
    reply(responses[Math.min(turn, responses.length - 1)])
const READ = tool("read_file", { path: "plan.md" })
const AS_CALL = `<tool_call>${JSON.stringify({ name: "report_finding", arguments: QUEUE.input })}</tool_call>`
const NIT = like(QUEUE, { title: "A typo", severity: "nit" })

test.each([
  ["a written call", [[AS_CALL], [finish("No findings.")]], "error"],
  ["a written call beside finish", [[AS_CALL, FINISH], [FINISH]], "error"],
  ["a written call after another finding", [[NIT], [AS_CALL], [FINISH]], "error"],
  ["a labelled line", [["1. **BLOCKER**: mail is lost"], [FINISH]], "error"],
  ["a labelled line beside a look-up", [["Major: mail is lost", READ], [FINISH]], "error"],
  ["a count in the summary", [[finish("Found one blocker: mail is lost.")]], "error"],
  ["plain prose", [["Every deploy drops the mail that waits in the array."], [FINISH]], "error"],
  ["a written call that is then sent", [[AS_CALL], [QUEUE, FINISH]], "blocked"],
  ["prose that finds nothing", [["I read all three tasks and found no issues."], [FINISH]], "passed"],
  ["thinking aloud", [["Let me begin by reading the plan's first task."], [READ], [FINISH]], "passed"],
  ["a summary of settled findings", [[finish("Blocker: none.\nMajor: the lost mail is fixed.")]], "passed"],
])("a reviewer's text: %s", async (_, responses, status) => {
  await using engine = await openEngine({ adversarial: inTurns(...responses) })
  expect((await engine.review()).status).toBe(status)
})

const STOP = finish("I ran out of turns and reviewed only Task 1.")
const UNFINISHED = { status: "error", reason: expect.stringContaining("only Task 1") }

test("a reviewer that says it did not finish fails, unless it has a blocking finding", async () => {
  await using engine = await openEngine({
    adversarial: [reply([STOP]), reply([NIT, STOP]), reply([QUEUE, STOP])],
    verifier: [verdict("confirmed")],
  })
  expect(await engine.review()).toMatchObject(UNFINISHED)
  expect((await engine.resume()).status).toBe("error")
  expect(await engine.resume()).toMatchObject({ status: "blocked", findings: [{ severity: "major" }] })
})

test.each(["adversarial", "gate"])(
  "an unfinished %s fails once its findings are rejected, and is asked again",
  async (role) => {
    await using engine = await openEngine({
      [role]: [reply([QUEUE, STOP]), reply([CLEANUP, FINISH])],
      verifier: [verdict("refuted"), verdict("refuted")],
    })
    expect(await engine.review()).toMatchObject(UNFINISHED)
    const report = await engine.resume()
    expect(report.status).toBe("passed")
    expect(report.findings.map(({ lead }) => lead.title)).toEqual([QUEUE.input.title, CLEANUP.input.title])
    expect(engine.model.calls.filter((call) => call.role === "structural")).toHaveLength(1)
  },
)

test("a gate that did not finish is asked again after its finding is fixed", async () => {
  await using engine = await openEngine({ gate: [reply([QUEUE, STOP]), reply([STOP])], fixer: fixer(QUEUE_FIX) })
  expect(await engine.review({ fix: true })).toMatchObject(UNFINISHED)
})

test("a reviewer that finishes because it was warned leaves a caveat", async () => {
  await using engine = await openEngine({
    adversarial: ({ text }) => reply([text.includes("responses left") ? FINISH : READ]),
  })
  expect((await engine.review()).caveats).toEqual([expect.stringContaining("running out of turns")])
})

test("only a reviewer's words about its own review count as unfinished", () => {
  const own = ["Ran out of context.", "I could not finish the review", "My context is nearly full, so I stop."]
  const others = ["The job runs out of time under load.", "The plan handles a model that ran out of turns."]
  expect([...own, ...others].filter(saysUnfinished)).toEqual(own)
})
