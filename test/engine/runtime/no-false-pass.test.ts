import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { promptOf } from "../../../src/engine/rules/next-steps.ts"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { readRun } from "../../../src/engine/storage/runs.ts"
import {
  CLEANUP,
  CLEANUP_FIX,
  like,
  openEngine,
  QUEUE,
  QUEUE_FIX,
  ROUNDING,
  ROUNDING_FIX,
} from "../../support/engine.ts"
import { answer, fixer, reply, verdict } from "../../support/model-server.ts"

const found = fc
  .tuple(fc.constantFrom(ROUNDING, QUEUE, CLEANUP), fc.constantFrom("blocker", "major", "minor", "nit"))
  .map(([call, severity]) => like(call, { severity }))
const failure = fc.constantFrom(reply(["PASS"]), reply([], { status: 401 }))
const review = fc.oneof(
  { weight: 8, arbitrary: fc.array(found, { maxLength: 2 }).map((findings) => answer(...findings)) },
  { weight: 1, arbitrary: failure },
)
const reviews = fc.array(review, { maxLength: 3 })
const verdicts = fc.array(
  fc.constantFrom("confirmed", "refuted", "unverifiable").map((word) => verdict(word)),
  { maxLength: 4 },
)

const id = fc.constantFrom("F1", "F2", "F3")
const move = fc.oneof(
  { weight: 5, arbitrary: fc.constant("go on") },
  { weight: 1, arbitrary: fc.constant("edit") },
  {
    weight: 3,
    arbitrary: fc.record({
      type: fc.constant("decide"),
      ids: fc.tuple(id),
      state: fc.constantFrom("accepted", "rejected", "skipped", "fixed"),
    }),
  },
  { weight: 1, arbitrary: fc.record({ type: fc.constant("verify"), ids: fc.tuple(id) }) },
  { weight: 1, arbitrary: fc.record({ type: fc.constant("split"), id }) },
  { weight: 2, arbitrary: fc.record({ type: fc.constantFrom("undo", "restore", "cancel-fix", "end") }) },
)

function goOn(run) {
  const prompt = promptOf(run)
  if (prompt?.kind === "approval") return { type: "approve", edits: prompt.proposal.edits.map((edit) => edit.id) }
  return { type: { pause: "continue", failed: "retry" }[prompt?.kind] ?? "close-triage" }
}

test("whatever the agents and the user do, a pass has every answer, on the present text, with nothing blocking open", async () => {
  let passes = 0
  const scripts = fc.record({ structural: reviews, adversarial: reviews, gate: reviews, verifier: verdicts })
  const property = fc.asyncProperty(
    scripts,
    fc.array(move, { minLength: 12, maxLength: 20 }),
    async (script, moves) => {
      await using engine = await openEngine({ ...script, fixer: fixer(ROUNDING_FIX, QUEUE_FIX, CLEANUP_FIX) })
      const session = await engine.start({ interactive: true })
      for (const next of moves) {
        const run = await session.settled()
        if (outcomeOf(run).status === "passed") {
          passes += 1
          const round = run.rounds.at(-1)
          const open = run.findings.filter(({ decision }) => ["open", "accepted"].includes(decision.state))
          expect(open.filter(({ severity }) => ["blocker", "major"].includes(severity))).toEqual([])
          expect(round.snapshot.documents[0].text).toBe(engine.plan())
          for (const role of ["structural", "adversarial"])
            expect(run.answers).toHaveProperty([`r${round.number}/review/${role}`])
        }
        expect(run.halted).toBeNull()
        if (next === "edit") {
          engine.repo.write({ "plan.md": `${engine.plan()}One more line.\n` })
          session.refresh()
        } else session.send(next === "go on" ? goOn(run) : next)
      }
      await session.settled()
      expect(readRun(engine.store, undefined)).toEqual(session.run)
    },
  )
  await fc.assert(property, { seed: 20261225, numRuns: 40 })
  expect(passes).toBeGreaterThan(20)
}, 120_000)
