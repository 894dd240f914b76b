import { expect, test } from "bun:test"
import { evidenceStatus } from "../../../src/engine/state/select.ts"
import { like, openEngine, QUEUE } from "../../support/engine.ts"
import { answer } from "../../support/model-server.ts"

const file = (source, quote) => [{ kind: "file", source, quote }]
const real = file("src/invoice.ts:1", "cents = 100")

test.each([
  ["one reviewer's word", {}, "open", "none"],
  ["high confidence with evidence", { confidence: "high", evidence: real }, "accepted", "holds"],
  ["high confidence without evidence", { confidence: "high" }, "open", "none"],
  [
    "high confidence with an invented quote",
    { confidence: "high", evidence: real, quote: "a queue" },
    "open",
    "broken",
  ],
  ["a minor with invented evidence", { severity: "minor", evidence: file("src/no.ts", "x") }, "rejected", "broken"],
  ["evidence from a secret", { confidence: "high", evidence: file(".env", "KEY=1") }, "open", "broken"],
  ["a command that never ran", { evidence: [{ kind: "command", source: "ls", quote: "src" }] }, "open", "broken"],
  ["a nit", { severity: "nit" }, "skipped", "none"],
])("screens %s", async (_, overrides, state, evidence) => {
  await using engine = await openEngine({ structural: [answer(like(QUEUE, overrides))] }, { ".env": "KEY=1\n" })
  const [row] = (await (await engine.start({ interactive: true })).settled()).findings
  expect([row.decision.state, evidenceStatus(row.reports)]).toEqual([state, evidence])
})

test("agreement on a quote that is not there accepts nothing", async () => {
  const invented = answer(like(QUEUE, { quote: "Keep the mail in a hash map" }))
  await using engine = await openEngine({ structural: [invented], adversarial: [invented] })
  const { findings } = await (await engine.start({ interactive: true })).settled()
  expect(findings).toMatchObject([{ decision: { state: "open" } }])
})

test("the line is corrected from the quote", async () => {
  await using engine = await openEngine({ structural: [answer(like(QUEUE, { line: 99, path: "./plan.md" }))] })
  expect((await engine.review()).findings[0].lead).toMatchObject({ path: "plan.md", line: 7 })
})
