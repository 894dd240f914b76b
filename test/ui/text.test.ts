import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { editorArguments } from "../../src/ui/editor.ts"
import { editLine, insert } from "../../src/ui/state/line-editor.ts"
import { editRows } from "../../src/ui/text/edit-diff.ts"
import { clipStart, fit, paragraph, wrap } from "../../src/ui/text/layout.ts"
import { locateReport } from "../../src/ui/text/source.ts"
import { inverse, underline } from "../../src/ui/text/style.ts"

const mixed = fc.string({ unit: fc.constantFrom("a", "bc", " ", "語", "👩‍👧", "e\u0301", "/"), maxLength: 60 })

test("text of any script is cut and wrapped to its width", () => {
  fc.assert(
    fc.property(mixed, fc.integer({ min: 4, max: 40 }), (text, width) => {
      expect(Bun.stringWidth(fit(text, width))).toBe(width)
      expect(Bun.stringWidth(clipStart(text, width))).toBeLessThanOrEqual(width)
      const rows = paragraph(text, width)
      for (const row of rows) expect(Bun.stringWidth(row)).toBeLessThanOrEqual(width)
      expect(rows.join("").replaceAll(" ", "").normalize()).toBe(text.replaceAll(" ", "").normalize())
    }),
    { seed: 1, numRuns: 300 },
  )
})

test("Japanese fills its rows, and no row begins with a closing mark or ends with an opening one", () => {
  expect(paragraph("`a.ts` を直して試す。次に「鍵」を足す", 14)).toEqual([
    "`a.ts` を直し",
    "て試す。次に",
    "「鍵」を足す",
  ])
  expect(wrap(`一二${inverse("三四")}、五六`, 8)).toEqual([`一二${inverse("三")}`, `${inverse("四")}、五六`])
})

test("half a surrogate pair and a line separator are measured as they are shown", () => {
  expect(paragraph("a\ud83db\u2028c", 10)).toEqual(["a\ufffdb c"])
})

test("nested styles carry over a wrapped line", () => {
  const [, second] = wrap(inverse(underline("one two three")), 8)
  expect(second).toContain("\x1b[7m")
  expect(second).toContain("\x1b[4m")
})

test("a styled line keeps its indentation when it is wrapped", () => {
  expect(wrap(inverse("  one two three"), 10).map(Bun.stripANSI)).toEqual(["  one two", "  three"])
})

test("a quote that has moved is found again, and the nearest of two is taken", () => {
  const session = { run: { current: { sha256: "b" } }, textOf: () => "new\nretry\n\n\n\nretry\n" }
  expect(locateReport(session, { path: "plan.md", line: 5, quote: "retry" }).line).toBe(6)
})

test("a diff shows whole lines and picks out the changed words", () => {
  const text = "first\nkeep the red door\nlast\n"
  const { rows, anchor } = editRows(text, { path: "a", start: text.indexOf("red"), old: "red", new: "blue" }, 40)
  expect(rows.map(Bun.stripANSI)).toEqual(["1   first", "2 - keep the red door", "  + keep the blue door", "3   last"])
  expect(anchor).toBe(1)
  expect(rows[1]).toContain(inverse("red"))
  expect(rows[2]).toContain(inverse("blue"))
  expect(rows[2]).not.toContain(inverse("keep"))
})

test.each([
  ["a👩‍👧", ["backspace"], "a|"],
  ["a👩‍👧語", ["left", "left", "x"], "ax|👩‍👧語"],
  ["one two ", ["ctrl-w"], "one |"],
  ["one two", ["ctrl-a", "delete", "ctrl-e"], "ne two|"],
  ["one two", ["alt-b", "ctrl-u"], "|two"],
  ["one two", ["home", "alt-f", "ctrl-k", "pgdn"], "one|"],
  ["one", ["ctrl-j", "t", "w", "up"], "on|e\ntw"],
  ["one\ntwo three", ["up", "home", "right", "down", "ctrl-k"], "one\nt|"],
])("typing on %p: %p", (before, keys, expected) => {
  const line = keys.reduce(editLine, { before, after: "" })
  expect(`${line.before}|${line.after}`).toBe(expected)
})

test("a paste keeps its lines and tabs, and loses its control sequences", () => {
  expect(insert({ before: "", after: "" }, "a\r\nb\x1b[31m\tc").before).toBe("a\nb\tc")
})

test.each([
  ["nvim", ["+7", "/p.md"]],
  ["code --wait", ["--goto", "/p.md:7"]],
  ['"/Apps/Sublime Text/subl" -w', ["/p.md:7"]],
])("%s is told the line in its own way", (command, expected) => {
  expect(editorArguments(command, { file: "/p.md", line: 7 })).toEqual(expected)
})
