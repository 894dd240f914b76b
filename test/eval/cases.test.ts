import { describe, expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { checkFindings } from "../../src/eval/arms/checks.ts"
import { bundledCases } from "../../src/eval/bundled.ts"
import { loadCase, loadCases } from "../../src/eval/cases.ts"
import { withCopy } from "../../src/eval/copy.ts"
import { score } from "../../src/eval/score.ts"

// One case alone: bun test test/eval/cases.test.ts -t NAME
describe.each(readdirSync(bundledCases()))("the bundled case %s", (name) => {
  const load = () => loadCase(join(bundledCases(), name), name)

  // Loading refuses a quote that does not occur once, an example that does not catch its own defect alone,
  // and a near miss or a quoted line that scores.
  test("has answers that hold, each with examples and a near miss", async () => {
    const { defect } = (await load()).answers
    const thin = defect.filter((one) => one.examples.length < 2 || one.near_misses.length < 1 || one.signs.length < 2)
    expect(thin.map(({ id }) => `${name}: ${id} needs two groups of signs, two examples and a near miss`)).toEqual([])
  })

  test("shows the checks just the defects that are meant for them", async () => {
    const one = await load()
    const { caught, findings } = score(await withCopy(one, checkFindings), one.answers)
    const said = (some) => JSON.stringify(some.map(({ wordings: [{ title, problem }] }) => `${title} | ${problem}`))
    const misjudged = one.answers.defect
      .filter(({ id, seen_in }) => caught.includes(id) !== (seen_in === "checks"))
      .map(({ id, seen_in }) => `${name}: ${id} is seen_in ${seen_in}, but the checks say ${said(findings)}`)
    const unplanted = findings
      .filter(({ blocking, counts_as }) => blocking && counts_as !== "catch")
      .map((finding) => `${name}: the checks block on what is no defect: ${said([finding])}`)
    expect([...misjudged, ...unplanted]).toEqual([])
  })
})

test("the bundled set is large enough, and mostly beyond the checks", async () => {
  const cases = await loadCases(bundledCases(), "eval/cases")
  const defects = cases.flatMap(({ answers }) => answers.defect)
  const seenIn = (place) => defects.filter(({ seen_in }) => seen_in === place).length
  expect(cases.length).toBeGreaterThanOrEqual(12)
  expect(cases.filter(({ answers }) => answers.defect.length === 0)).toHaveLength(5)
  expect(defects.length).toBeGreaterThanOrEqual(40)
  expect(seenIn("checks")).toBeGreaterThan(0)
  expect(seenIn("checks")).toBeLessThan(defects.length / 2)
  expect(seenIn("run")).toBeGreaterThanOrEqual(4)
  expect(seenIn("code")).toBeGreaterThanOrEqual(5)
})
