import { expect, test } from "bun:test"
import { headToHead, signTest } from "../../src/eval/head-to-head.ts"
import { verdictBlocks } from "../../src/eval/report-blocks.ts"
import { renderText } from "../../src/report/text.ts"

test.each([
  [0, 0, 1],
  [3, 3, 1],
  [5, 0, 2 / 32],
  [0, 6, 2 / 64],
  [9, 2, (2 * (1 + 11 + 55)) / 2048],
  [1000, 1000, 1],
])("the sign test of %i against %i", (ahead, behind, p) => {
  expect(signTest(ahead, behind)).toBeCloseTo(p, 9)
})

test("what the checks catch gives the first round no lead", () => {
  expect(headToHead([{ checks: ["a"], plain: ["b"], review: ["a", "c"] }])).toEqual({
    caught_beyond_checks: { plain: 1, review: 1 },
    plans: { ahead: 0, behind: 0, level: 1 },
    p_value: 1,
  })
})

test.each([
  [6, { plain: [], review: ["a"] }, "The first round caught more."],
  [6, { plain: ["a"], review: [] }, "The plain prompt caught more."],
  [5, { plain: [], review: ["a", "b", "c"] }, "No clear difference"],
])("the verdict on %i plans of %j", (plans, catches, verdict) => {
  const head_to_head = headToHead(Array(plans).fill({ checks: [], ...catches }))
  expect(renderText(verdictBlocks({ status: "complete", head_to_head, arms: [] }), { colour: false })).toStartWith(
    verdict,
  )
})
