import { expect, test } from "bun:test"
import { conditionsOf } from "../../../src/engine/rules/conditions.ts"
import { cutEverywhere } from "../../support/cut-the-log.ts"
import { act, CLEANUP, like, openEngine, PLAN, QUEUE, QUEUE_FIX, ROUNDING, rowOf } from "../../support/engine.ts"
import { answer, fixer, tool, verdict } from "../../support/model-server.ts"

const AUTO = { workflow: "auto", fix: true }
const BLOCKER = like(QUEUE, { severity: "blocker" })

/** The text that the fixer adds tells the round, so these scripts answer by what they are sent. */
const fixesIn = (call) => new Set(call.text.match(/\(fix \d+\)/g)).size
const roundOf = (call) => Number(call.text.match(/This is round (\d+)/)[1])

/** Changes a little for every finding that it is given, and cures nothing. */
function tinkers(call) {
  const ids = [...call.text.matchAll(/^(F\d+): /gm)].map((match) => match[1]).join(",")
  const edit = { finding: ids, path: "plan.md", old: "by mail", new: `by mail (fix ${fixesIn(call) + 1})` }
  return answer(tool("propose_edit", edit))
}

const kinds = (run) => run.adaptations.map(({ kind, round }) => `${kind} ${round}`)

test("a minor blocks, and in the TUI nothing waits for a key", async () => {
  const minor = like(QUEUE, { severity: "minor" })
  await using engine = await openEngine({ structural: [answer(minor)], fixer: fixer(QUEUE_FIX) })
  const session = await engine.start({ workflow: "auto", interactive: true })
  expect(await act(session)).toBeUndefined()
  expect([session.run.concluded, session.run.rounds.length]).toEqual([true, 2])
  expect(engine.plan()).toContain("outbox table")
  expect(engine.model.asked("fix-review")).toEqual([])
})

test("headless it edits nothing without --fix", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], fixer: fixer(QUEUE_FIX) })
  expect((await engine.review({ workflow: "auto" })).status).toBe("blocked")
  expect(engine.plan()).toBe(PLAN)
})

test("what the verifier cannot decide is fixed, and the pass is a plain one", async () => {
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    verifier: () => verdict("unverifiable"),
    fixer: fixer(QUEUE_FIX),
  })
  expect((await engine.review(AUTO)).status).toBe("passed")
  expect(engine.plan()).toContain("outbox table")
})

test("a finding that keeps returning unconfirmed decays, even if reviewers agree, wherever the log is cut", async () => {
  await using engine = await openEngine({
    structural: () => answer(QUEUE),
    adversarial: () => answer(QUEUE),
    verifier: () => verdict("unverifiable"),
    fixer: tinkers,
  })
  const run = await engine.review(AUTO)
  expect([run.status, run.rounds.length]).toEqual(["conditional", 3])
  expect(rowOf(run, QUEUE)).toMatchObject({ severity: "nit", demotions: 2, decision: { state: "skipped" } })
  expect(conditionsOf(run)).toMatchObject([{ finding: "F1", condition: expect.stringContaining("major to nit") }])
  expect(engine.model.asked("gate")[0].text).toContain("nit, demoted from major")
  await cutEverywhere(engine, run, AUTO)
}, 60_000)

test("a confirmed blocker never decays, and each adaptation comes in its turn", async () => {
  await using engine = await openEngine({
    structural: (call) => (roundOf(call) <= 9 ? answer(BLOCKER, like(CLEANUP, { severity: "minor" })) : answer()),
    fixer: tinkers,
  })
  const run = await engine.review({ ...AUTO, depth: "deep" })
  expect([run.status, run.rounds.length]).toEqual(["conditional", 10])
  expect(kinds(run)).toEqual(["ignore-minors 3", "lower-depth 5", "drop-adversarial 7", "tell-fixed 8"])
  expect(conditionsOf(run)).toHaveLength(4)
  expect(rowOf(run, BLOCKER)).toMatchObject({ severity: "blocker", demotions: 0 })
  expect(rowOf(run, CLEANUP).decision.state).toBe("skipped")

  const { asked } = engine.model
  expect(
    asked("fixer")
      .map((call) => call.text.includes(CLEANUP.input.title))
      .slice(0, 4),
  ).toEqual([true, true, false, false])
  expect(run.rounds.slice(4, 6).map(({ depth }) => depth)).toEqual(["deep", "standard"])
  expect(asked("adversarial").map(roundOf).at(-1)).toBe(7)
  expect(
    asked("structural")
      .filter((call) => call.text.includes(BLOCKER.input.title))
      .map(roundOf),
  ).toEqual([9, 10])
})

test("a count that falls needs no adaptation", async () => {
  const all = [BLOCKER, ROUNDING, CLEANUP]
  await using engine = await openEngine({
    structural: (call) => answer(...all.slice(roundOf(call) - 1)),
    fixer: tinkers,
  })
  expect(await engine.review(AUTO)).toMatchObject({ status: "passed", adaptations: [] })
})

test("after two rises the best round is restored, and of the later findings only blockers are fixed again", async () => {
  const byRound = [[QUEUE], [QUEUE, ROUNDING], [QUEUE, ROUNDING, like(CLEANUP, { severity: "blocker" })]]
  await using engine = await openEngine({
    structural: (call) => answer(...(byRound[roundOf(call) - 1] ?? [])),
    fixer: tinkers,
  })
  const run = await engine.review(AUTO)
  expect([run.status, run.rounds.length]).toEqual(["conditional", 4])
  expect(kinds(run)).toContain("restore 3")
  const last = engine.model.asked("fixer").at(-1).text
  expect([QUEUE, ROUNDING, CLEANUP].map(({ input }) => last.includes(input.title))).toEqual([true, false, true])
  expect(engine.plan()).toBe(PLAN.replace("by mail", "by mail (fix 1)"))
  await cutEverywhere(engine, run, AUTO)
}, 60_000)

test("at a round limit it pauses, and restores nothing that no one would review", async () => {
  const all = [QUEUE, ROUNDING, CLEANUP]
  await using engine = await openEngine({
    structural: (call) => answer(...all.slice(0, roundOf(call))),
    fixer: tinkers,
  })
  const run = await engine.review({ ...AUTO, maxRounds: 3 })
  expect([run.status, run.writes.map(({ purpose }) => purpose)]).toEqual(["paused", ["fix", "fix"]])
})

test("it takes the fixer's recommendation in place of asking, and says so", async () => {
  const asks = answer(tool("ask_user", { question: "Where does mail wait?", options: ["In a table", "In Redis"] }))
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    fixer: (call) => (call.text.includes("Answer: In a table") ? fixer(QUEUE_FIX)(call) : asks),
  })
  const run = await engine.review(AUTO)
  expect(run.status).toBe("conditional")
  expect(engine.plan()).toContain("Where does mail wait? Decided: In a table (assumed)")
})

test("a fixer that only ever asks is stuck", async () => {
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    fixer: (call) => answer(tool("ask_user", { question: `Which of ${call.nth}?`, options: [] })),
  })
  expect(await engine.review(AUTO)).toMatchObject({
    status: "paused",
    reason: expect.stringContaining("changed nothing"),
  })
})

test("with no price it needs a round limit", async () => {
  await using engine = await openEngine()
  await expect(engine.review({ ...AUTO, model: "local" })).rejects.toThrow("--max-rounds")
  expect((await engine.review({ ...AUTO, model: "local", maxRounds: 2 })).status).toBe("passed")
})
