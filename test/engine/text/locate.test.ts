import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { lineAt, numbered } from "../../../src/engine/base/text/lines.ts"
import { locate, locateQuote } from "../../../src/engine/base/text/locate.ts"

const found = (text: string, needle: string, search = locate) =>
  search(text, needle).map(({ start, end }) => text.slice(start, end))

test.each([
  ["x retry\n  three\ttimes y", "retry three times", ["retry\n  three\ttimes"]],
  ["one\ntwo\n\nthree", "\ufeffone\r\ntwo\r\n", ["one\ntwo\n"]],
  ["say “it’s\u00a0fi\u200bne” — wait… ok", `"it's fine" - wait...`, ["“it’s\u00a0fi\u200bne” — wait…"]],
  ["un cafe\u0301 noir", "café", ["cafe\u0301"]],
  ["un café noir", "un  cafe", []],
  ["wait… ok", "wait.", []],
  ["edit src\\app.ts now", "src/app.ts", ["src\\app.ts"]],
  ["再試行を\n追加する", "再試行を追加", ["再試行を\n追加"]],
  ["top\n\n\t- item\nnext", "  - item", ["\t- item"]],
  ["concat", " cat", []],
  ["a  b, a b", "a b", ["a b"]],
  ["a  b, a\tb", "a b", ["a  b", "a\tb"]],
  ["a **b**", "a b", []],
  ["a b", "", []],
  ["a b", "\n", []],
])("in %j, %j is %j", (text, needle, expected) => {
  expect(found(text, needle)).toEqual(expected)
})

test.each([
  ["Use **one** `request_id` here", "Use one request_id here", ["Use **one** `request_id` here"]],
  ["> first\n> second", "first second", ["first\n> second"]],
  ["first\nsecond", "12\tfirst\n13\tsecond", ["first\nsecond"]],
  ["first\nsecond", "+first\n+second", ["first\nsecond"]],
  ["Retry it", "“Retry it”", ["Retry it"]],
  ["Retry the export, slowly, three times", "Retry the ... three times", ["Retry the export, slowly, three times"]],
  ["three times, Retry the export", "Retry the ... three times", []],
  ["a long text about b", "a ... b", []],
  ["get_user and a * b", "getuser", []],
])("in %j, the quote %j is %j", (text, quote, expected) => {
  expect(found(text, quote, locateQuote)).toEqual(expected)
})

test("exact matches are all there, overlapping ones too", () => {
  const letters = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "b", "a".repeat(13)), minLength, maxLength })
  fc.assert(
    fc.property(letters(0, 40), letters(1, 4), (text, needle) => {
      const starts = [...text].flatMap((_, at) => (text.startsWith(needle, at) ? [at] : []))
      expect(locate(text, needle).map(({ start }) => start)).toEqual(starts)
    }),
    { seed: 3, numRuns: 500 },
  )
})

test("a passage is found to the character however it was typed", () => {
  const word = fc.constantFrom(["it's", "it’s"], ["é", "e\u0301"], ["a/b", "a\\b"], ["...", "…"], ["🙂", "🙂"])
  const gap = fc.constantFrom(" ", "\n", "\t ", "\u00a0", " \u200b")
  fc.assert(
    fc.property(fc.array(fc.tuple(word, gap)), (parts) => {
      const typed = `<${parts.map(([[, fancy], space]) => fancy + space).join("")}>`
      const plain = `<${parts.map(([[simple]]) => `${simple} `).join("")}>`
      expect(found(`é… ${typed} …`, plain)).toEqual([typed])
      expect(found(`é… ${plain} …`, typed)).toEqual([plain])
    }),
    { seed: 4 },
  )
})

test("lines count from one", () => {
  expect([0, 1, 2, 3, 99].map((offset) => lineAt("a\n\nb", offset))).toEqual([1, 1, 2, 3, 3])
  expect(numbered("a\n\nb\n")).toBe("1\ta\n\n3\tb")
})
