import { afterAll, expect, test } from "bun:test"
import * as fc from "fast-check"
import { depthOf } from "../../../../src/engine/plan/depth.ts"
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
  await fc.assert(
    fc.asyncProperty(texts, texts, async (text, spec) => {
      depthOf([{ path: "plan.md", text }])
      const { findings } = await check(repo.root, text, spec)
      for (const { line, quote } of findings) expect(line === null ? "" : text.split("\n")[line - 1]).toContain(quote)
      const splices = findings.flatMap(({ repair }) => repair)
      for (const [at, splice] of splices.entries()) {
        expect(text.startsWith(splice.old, splice.start)).toBe(true)
        expect(splices.slice(0, at).some((other) => splicesOverlap(other, splice))).toBe(false)
      }
    }),
    { seed: 3, numRuns: 200 },
  )
})

// Quadratic work on any of these would run into the test's time limit.
test("long repetitions end", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }), async (pieces) => {
      const unit = pieces.join("")
      const text = unit.repeat(50_000 / unit.length)
      depthOf([{ path: "plan.md", text }])
      expect((await check(repo.root, text, text)).findings.length).toBeLessThan(100)
    }),
    { seed: 3, numRuns: 30 },
  )
})
