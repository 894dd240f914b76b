import { expect, test } from "bun:test"
import { priced } from "../../src/backends/price.ts"

const price = { input: 2, output: 10, cacheRead: 0.1, cacheWriteFactor: 1.25 }
const tokens = { input: 1000, cacheWrite: 2000, cacheRead: 10_000, output: 500 }

test("each kind of token has its own price", () => {
  expect(priced(tokens, price).costUsd).toBeCloseTo(0.002 + 0.005 + 0.001 + 0.005, 9)
  expect(priced(tokens, null)).toEqual({ ...tokens, costUsd: null })
})

test("cached tokens count towards a long prompt", () => {
  const costAbove = (above: number) => priced(tokens, { ...price, longPrompt: { above, factor: 5 } }).costUsd
  expect(costAbove(13_000)).toBeCloseTo(0.013, 9)
  expect(costAbove(12_999)).toBeCloseTo(0.065, 9)
})
