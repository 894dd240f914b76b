import { afterAll, expect, test } from "bun:test"
import * as fc from "fast-check"
import { checkPlan } from "../../../../src/engine/plan/checks/index.ts"
import { planDepth } from "../../../../src/engine/plan/depth.ts"
import { splicesOverlap } from "../../../../src/engine/repo/splices.ts"
import { makeRepo } from "../../../support/repo.ts"
import { PIECES } from "./pieces.ts"
import { check } from "./support.ts"

const repo = await makeRepo(
  { ".gitignore": "*.tmp", "src/export.ts": "one\n", "package.json": '{"scripts":{"smoke":""}}', Makefile: "lint:" },
  { git: false },
)
repo.git("init", "--quiet")
afterAll(() => repo[Symbol.asyncDispose]())

const piece = fc.oneof(
  { arbitrary: fc.constantFrom(...PIECES), weight: 9 },
  fc.string({ unit: "binary", maxLength: 4 }),
)
const texts = fc.array(piece, { maxLength: 120, size: "max" }).map((pieces) => pieces.join(""))

test("any text gives findings that quote it and edits that fit it", async () => {
  const rules = new Set<string>()
  let repairs = 0
  await fc.assert(
    fc.asyncProperty(texts, texts, async (text, spec) => {
      planDepth([{ path: "plan.md", text }])
      const { findings } = await check(repo.root, text, spec)
      for (const { line, quote } of findings) expect(line === null ? "" : text.split("\n")[line - 1]).toContain(quote)
      const splices = findings.flatMap(({ repair }) => repair)
      for (const { rule } of findings) rules.add(rule)
      repairs += splices.length
      for (const [at, splice] of splices.entries()) {
        expect(text.startsWith(splice.old, splice.start)).toBe(true)
        expect(splices.slice(0, at).some((other) => splicesOverlap(other, splice))).toBe(false)
      }
    }),
    { seed: 3, numRuns: 200 },
  )
  // The properties hold trivially without findings, so the texts must have set off the checks.
  expect([...rules].sort()).toEqual([
    "dependency-cycle",
    "duplicate-task",
    "line-past-end",
    "missing-path",
    "missing-script",
    "unknown-requirement",
    "unknown-task",
  ])
  expect(repairs).toBeGreaterThan(0)
})

// Quadratic work on any of these would run into the test's time limit.
test("long repetitions end, and hide no fault in another document", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }), async (pieces) => {
      const unit = pieces.join("")
      const text = unit.repeat(50_000 / unit.length)
      planDepth([{ path: "plan.md", text }])
      const documents = [
        { path: "plan.md", text },
        { path: "tasks.md", text: "Modify `lib/planted.ts`." },
      ]
      const { findings } = await checkPlan(repo.root, documents, [{ path: "spec.md", text }])
      expect(findings.map(({ subject }) => subject)).toContain("lib/planted.ts")
      expect(findings.length).toBeLessThan(100)
    }),
    { seed: 3, numRuns: 30 },
  )
})
