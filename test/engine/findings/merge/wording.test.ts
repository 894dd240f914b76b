import { expect, test } from "bun:test"
import { mostSpecific } from "../../../../src/engine/findings/merge/wording.ts"
import { report } from "./report.ts"

const vague = report({ title: "Errors may not be handled well, and that could be a problem", quote: "Load it" })
const concrete = report({ title: "loadUser throws on a 404 in src/users.ts", quote: "Load it" })

test("names and numbers beat length, in either order", () => {
  expect(mostSpecific([vague, concrete])).toBe(concrete)
  expect(mostSpecific([concrete, vague])).toBe(concrete)
})

test("a wording that rests on a false quote or false evidence loses", () => {
  const evidence = [{ kind: "file" as const, source: "a.ts", quote: "x", holds: false, line: null }]
  expect(mostSpecific([{ ...concrete, quoteStanding: "broken" }, vague])).toBe(vague)
  expect(mostSpecific([{ ...concrete, evidence }, vague])).toBe(vague)
})

test("of equals the first stays, so that a row's wording does not flicker", () => {
  expect(mostSpecific([concrete, { ...concrete }])).toBe(concrete)
})
