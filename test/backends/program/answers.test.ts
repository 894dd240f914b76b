import { describe, expect, test } from "bun:test"
import { answerSchema } from "../../../src/backends/program/answer-format.ts"
import type { AgentCall } from "../../../src/engine/schema/backend.ts"
import type { Json } from "../../support/model-script.ts"
import { answerOf, failureOf, titlesOf } from "../anthropic/agent.ts"
import { claim, review } from "./caller.ts"
import { PROGRAMS, says, standIn } from "./stand-in.ts"

const edit = (finding: string, old: string) => ({ finding, path: "plan.md", old, new: "new" })
const FIXER: Partial<AgentCall> = {
  produces: "edits",
  checkEdit: ({ old }) => (old === "twice" ? "It occurs 2 times." : undefined),
}

describe.each([...PROGRAMS])("%s", (name) => {
  const open = (...answers: unknown[]) =>
    standIn(
      name,
      answers.map((answer) => says(name, answer)),
    )

  test("the prompt goes on stdin, however long, and findings are shown", async () => {
    await using app = await open(review(claim("One", { severity: "BLOCKER" })))
    const plan = "/long plan ".repeat(100_000)
    expect(titlesOf(await app.run({ shared: [plan] }))).toEqual(["One"])
    expect(app.runs()[0]?.stdin.endsWith(`\n\n${plan}\n\nRole: skeptic\nGo.\n`)).toBe(true)
    expect(app.lines()).toEqual(["found BLOCKER One"])
  })

  test("a verdict, a tier, edits and questions come back", async () => {
    const verdict = { verdict: "refuted", reason: "Task 2 has it.", evidence: [] }
    const work = { edits: [edit("F1", "old")], questions: [{ question: "How long?", options: ["A week"] }] }
    await using app = await open(verdict, { tier: "T1" }, work)
    expect(answerOf(await app.run({ produces: "verdict" }))).toMatchObject({ verdict })
    expect(answerOf(await app.run({ produces: "tier" })).tier).toBe("T1")
    expect(answerOf(await app.run(FIXER))).toMatchObject(work)
  })

  test.each([["No findings."], [""], [{}], [{ summary: "Fine." }], [{ findings: null }], [[]], [review("text")]])(
    "%j is no review, even the second time",
    async (answer) => {
      await using app = await open(answer)
      expect(failureOf(await app.run()).kind).toBe("incomplete")
      expect(app.runs()).toHaveLength(2)
    },
  )

  test("a repair is told what was wrong, and what was sound is kept", async () => {
    await using app = await open(review(claim("Sound"), claim("Odd", { severity: "grave" })), review(claim("Odd")))
    expect(titlesOf(await app.run())).toEqual(["Sound", "Odd"])
    expect(app.runs()[1]?.stdin).toMatch(/Role: skeptic[\s\S]*Invalid: report_finding \(severity/)
  })

  test.each([
    ["invalid", review(claim("Odd", { severity: "grave" }))],
    ["cut short", JSON.stringify(review(claim("Cut"))).slice(0, 60)],
  ])("a repair may not drop a finding that was %s", async (_, first) => {
    await using app = await open(first, review())
    expect(failureOf(await app.run()).message).toContain("not reported again")
  })

  test("a missing verdict fails, and an unclear tier is left open", async () => {
    await using app = await open({ summary: "Unsure." })
    expect(failureOf(await app.run({ produces: "verdict" })).kind).toBe("incomplete")
    expect(answerOf(await app.run({ produces: "tier" })).tier).toBeNull()
  })

  test("an edit that cannot be placed goes back once", async () => {
    await using app = await open({ edits: [edit("F1", "twice"), edit("F2", "b")] }, { edits: [edit("F1", "a")] })
    expect(answerOf(await app.run(FIXER)).edits).toEqual([edit("F2", "b"), edit("F1", "a")])
    expect(app.runs()[1]?.stdin).toContain("It occurs 2 times.")
  })

  test("a finding's edits go in whole or not at all", async () => {
    await using app = await open({ edits: [edit("F1", "a"), edit("F1", "twice"), edit("F2", "b")] })
    expect(answerOf(await app.run(FIXER)).edits).toEqual([edit("F2", "b")])
    expect(app.runs()).toHaveLength(2)
  })
})

test.each(["findings", "verdict", "edits", "tier"] as const)("the schema of %s suits strict output", (produces) => {
  function check(schema: Json): void {
    expect(Object.keys(schema).filter((key) => /^(oneOf|allOf|not|default|min|max)/.test(key))).toEqual([])
    expect(schema.type ?? schema.anyOf).toBeDefined()
    if (schema.type === "object") {
      expect(schema).toMatchObject({ additionalProperties: false, required: Object.keys(schema.properties) })
    }
    for (const inner of [Object.values(schema.properties ?? {}), schema.anyOf ?? [], schema.items ?? []].flat())
      check(inner)
  }
  check(answerSchema({ produces }))
})
