import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { mergeReports } from "../../../src/engine/findings/merge-reports.ts"
import { applyDecisions, applyMerge } from "../../../src/engine/state/reduce-findings.ts"
import { describeSimilar, similarTo } from "../../../src/engine/state/similar.ts"
import { act, like, openEngine, PLAN, QUEUE, QUEUE_FIX, rowOf } from "../../support/engine.ts"
import { answer, fixer, verdict } from "../../support/model-server.ts"
import { NEAR_MISSES } from "./merge/near-misses.ts"
import { report } from "./merge/report.ts"

const LOST = like(QUEUE, {
  scenario: "The process restarts while 200 messages wait, and their customers never get a statement.",
  fix: "Store the messages in the outbox table.",
})
const LOST_AGAIN = like(QUEUE, {
  title: "Unsent mail is lost on a deploy",
  problem: "Waiting messages live only in the process, and a deploy drops them.",
  scenario: "A deploy restarts the process before the messages are sent.",
  fix: "Keep them in a table.",
})
const UNBOUNDED = like(QUEUE, {
  title: "The unsent mail can fill the memory",
  problem: "The array has no limit, so the process grows while messages wait in it.",
  scenario: "The mail server is down for a day, and the process is killed.",
  fix: "Pause rendering when 1,000 messages wait.",
  quote: "Keep unsent mail",
})
const similarLine = (run, call) => describeSimilar(similarTo(run, rowOf(run, call)))

test("a remembered rejection silences its own claim, and is only named by another on its line", async () => {
  await using engine = await openEngine({ adversarial: [answer(LOST), answer(UNBOUNDED), answer(LOST_AGAIN)] })
  const session = await engine.start({ interactive: true })
  await session.settled()
  await act(session, { type: "decide", ids: ["F1"], state: "rejected" })
  await session.close()

  const other = await engine.review()
  expect(rowOf(other, UNBOUNDED).decision.state).toBe("accepted")
  expect(similarLine(other, UNBOUNDED)).toBe(`Rejected in an earlier run: ${LOST.input.title}`)
  expect(rowOf(await engine.review(), LOST_AGAIN)).toMatchObject({ decision: { state: "rejected" }, similar: null })
})

test("a new defect beside a fixed one has not returned, and names it", async () => {
  await using engine = await openEngine({ adversarial: [answer(LOST), answer(UNBOUNDED)], fixer: fixer(QUEUE_FIX) })
  const run = await engine.review({ fix: true, maxRounds: 2 })
  expect(rowOf(run, LOST)).toMatchObject({ decision: { state: "fixed" }, returned: false })
  expect(rowOf(run, UNBOUNDED)).toMatchObject({ decision: { state: "accepted" }, returned: false })
  expect(similarLine(run, UNBOUNDED)).toBe(`F1, fixed: ${LOST.input.title}`)
})

test("a refutation silences neither another defect on its line nor the same words about another task", async () => {
  const untested = (quote) =>
    like(QUEUE, { title: "Nothing tests this", problem: "No check is named.", scenario: "", quote })
  const [first, second] = [untested("round each line to whole cents"), untested("Delete the PDF")]
  await using engine = await openEngine({
    adversarial: [answer(UNBOUNDED, LOST, first), answer(second, like(UNBOUNDED, { severity: "minor" }))],
    verifier: ({ text }) => verdict(text.includes(LOST.input.problem) ? "confirmed" : "refuted"),
    fixer: fixer(QUEUE_FIX),
  })
  const run = await engine.review({ fix: true })
  expect(run.findings.map(({ reports }) => reports.length).sort()).toEqual([1, 1, 1, 2])
  expect(engine.model.asked("verifier")).toHaveLength(4)
})

test("a round's rows and decisions are the same in whatever order its reviewers answer", async () => {
  await using engine = await openEngine()
  const clean = await engine.review()
  const target = { textOf: () => PLAN }
  const tellings = NEAR_MISSES.flatMap(({ quote, issues }, at) =>
    issues.flat().map((telling) => {
      const [title, problem, scenario, fix] = telling.split(" | ")
      return { title, problem, scenario, fix, quote, line: 3 * at + 1 }
    }),
  )
  const said = fc.subarray(tellings, { maxLength: 6 })
  const reportsOf = (fields, round, reviewer) =>
    fields.map((one, at) => report({ ...one, round, reviewer, id: `${round}/${reviewer}/${at}` }))
  const merge = (run, unmerged, rejections) =>
    applyMerge({ ...run, unmerged }, mergeReports({ ...run, unmerged }, rejections, target))

  const arrival = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 })
  fc.assert(
    fc.property(said, said, fc.tuple(said, said, said, said), arrival, (old, remembered, answers, order) => {
      const rejections = reportsOf(remembered, 1, "other run").map((one) => {
        return { id: one.id, severity: "major", note: "", reports: [one], overruledIn: null }
      })
      const first = merge(clean, reportsOf(old, 1, "structural"), rejections)
      const rulings = first.findings.map(({ id }, at) => ({
        id,
        decision: { state: ["fixed", "rejected", "accepted"][at % 3], by: "user", reason: "" },
      }))
      const start = { ...applyDecisions(first, rulings), rounds: [...clean.rounds, ...clean.rounds] }
      const arrivals = answers.map((fields, at) => reportsOf(fields, 2, `reviewer ${at}`))
      const rows = (batches) =>
        batches
          .reduce((run, batch) => merge(run, batch, rejections), start)
          .findings.map(
            ({ reports, decision, returned }) => `${reports.map(({ id }) => id).sort()} ${decision.state} ${returned}`,
          )
          .sort()
      expect(rows(order.map((at) => arrivals[at]))).toEqual(rows([arrivals.flat()]))
    }),
    { seed: 1, numRuns: 60 },
  )
})
