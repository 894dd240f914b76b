import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { comparePlan } from "../../../src/ui/reader/changes.ts"
import { pressInReader } from "../../../src/ui/reader/keys/keymap.ts"
import type { Material } from "../../../src/ui/reader/material.ts"
import { clickOnText, wheelOverText } from "../../../src/ui/reader/mouse.ts"
import { pageOf, withState } from "../../../src/ui/reader/page.ts"
import { NEW_READER } from "../../../src/ui/reader/state.ts"
import { visibleRows } from "../../../src/ui/reader/viewport.ts"

function open(text: string, more: Partial<Material> = {}, size = { width: 80, height: 23 }) {
  const files = [{ path: "plan.md", text, isProse: true }]
  return pageOf(
    { files, notes: [], comparisons: [], textOf: () => text, nextId: "F9", ...more },
    { ...NEW_READER, size },
  )
}
const press = (page, ...keys: string[]) =>
  keys.reduce((now, key) => withState(now, pressInReader(now, key).set ?? {}), page)
const rowsOf = (page) => visibleRows(page).map(({ text }) => Bun.stripANSI(text).replace(/ +/g, " ").trim())
const STEPS = Array.from({ length: 60 }, (_, at) => `step ${at + 1}.\n`).join("")

test("each rendered row keeps its source line, and nothing that an agent would read is hidden", () => {
  const plan = [
    "# Title",
    "- [x] **bold",
    "  still** [doc](https://example.com)",
    "",
    "| a | b |",
    "|---|---|",
    "| `one` | two | extra |",
    "",
    "```sh",
    "# no heading",
    "```",
    "<!-- secret -->",
    "",
    "[ref]: https://example.org",
  ]
  expect(rowsOf(open(plan.join("\n")))).toEqual([
    "▸ 1 Title",
    "2 ☑ bold",
    "3 still doc (https://example.com)",
    "4",
    "5 a │ b │",
    "6 ────┼─────┼──────",
    "7 one │ two │ extra",
    "8",
    "9 ╭─ sh",
    "10 │ # no heading",
    "11 ╰─",
    "12 <!-- secret -->",
    "13",
    "14 [ref]: https://example.org",
  ])
})

test("any text and any keys leave the cursor in sight, the rows in their width, and the terminal alone", () => {
  const pieces = ["# h\n", "\n", "\n\n", "- ", "> ", "```\n", "|a|b|\n|-|-|\n", "|", "**", "`", "語", "\t", "    "]
  const hostile = ["\x1b]0;x\x07", "&#27;[8m", "&#x202e;", "[a](b\x1b[8m)", "long ".repeat(400)]
  const text = fc.string({ unit: fc.constantFrom(...pieces, ...hostile), minLength: 1, maxLength: 40 })
  const key = fc.constantFrom(..."jkgGb{}zZvcsdDmo/:1hn", "space", "enter", "esc", "ctrl-d", "ctrl-j")
  fc.assert(
    fc.property(text, text, fc.array(key, { maxLength: 15 }), (plan, old, keys) => {
      const comparisons = [comparePlan("then", [{ path: "plan.md", text: old }], [{ path: "plan.md", text: plan }])]
      const page = press(open(plan, { comparisons }), ...keys)
      const rows = visibleRows(page)
      expect(rows.map(({ index }) => index)).toContain(page.index)
      for (const row of rows) {
        expect(Bun.stringWidth(row.text)).toBeLessThanOrEqual(page.room.width)
        for (const sequence of ["\x1b]", "\x1b[8m", "\x07", "\u202e", "\n"]) expect(row.text).not.toContain(sequence)
      }
    }),
    { seed: 1, numRuns: 200 },
  )
})

test("every row of a line that is taller than the screen can be reached", () => {
  const words = Array.from({ length: 900 }, (_, at) => `w${at}`)
  let page = open(`first\n\n${words.join(" ")}\n\nlast\n`)
  const seen = new Set<string>()
  for (let count = 0; count < 30; count++, page = press(page, "j")) {
    for (const word of rowsOf(page).join(" ").split(" ")) seen.add(word)
  }
  expect([...words, "last"].filter((word) => !seen.has(word))).toEqual([])
})

test("a search finds rendered text inside a fold, and goes round the end", () => {
  const folded = press(open("# A\nuse **the** `key`\n# B\nthe key\n"), "Z")
  expect(rowsOf(folded)).toEqual(["▸ 1 A ⋯ 1 line", "3 B ⋯ 1 line"])
  const found = press(folded, "/", ..."The Key", "enter")
  expect([found, press(found, "n"), press(found, "n", "n")].map(({ item }) => item.line)).toEqual([2, 4, 2])
})

test("a comparison shows the changes with their lines, and opens the text between on demand", () => {
  const text = STEPS.replace("step 3.", "stage 3.").replace("step 35.\n", "")
  const comparisons = [comparePlan("then", [{ path: "old.md", text: STEPS }], [{ path: "plan.md", text }])]
  const page = press(open(text, { comparisons }), "D")
  expect(rowsOf(page).filter((row) => /[+⋯-] /.test(row))).toEqual([
    "▸ - step 3.",
    "3 + stage 3.",
    "⋯ 25 unchanged lines",
    "- step 35.",
    "⋯ 21 unchanged lines",
  ])
  expect(rowsOf(press(page, ":", "2", "0", "enter"))).toContain("▸20 step 20.")
})

test("a cancelled comment comes back, and a selection upwards quotes the same lines", () => {
  const page = press(open(STEPS), "j", "j", "v", "k", "c", ..."no", "esc", "c", "tab")
  expect(pressInReader(page, "enter").send).toEqual({
    type: "comment",
    id: null,
    comment: { kind: "remark", severity: "minor", text: "no", path: "plan.md", line: 2, quote: "step 2.\nstep 3." },
  })
})

test("the wheel scrolls and a click moves the cursor", () => {
  const page = open(STEPS)
  const scrolled = withState(page, wheelOverText(page, 1).set ?? {})
  expect(rowsOf(scrolled)[0]).toBe("▸ 4 step 4.")
  const clicked = withState(scrolled, clickOnText(scrolled, 5).set ?? {})
  expect(rowsOf(clicked)[5]).toBe("▸ 9 step 9.")
})

test("a paragraph that was wrapped for a wider screen flows, except for the selected line", () => {
  const line = (word: string) => `${word} `.repeat(16).trim()
  const page = open(["aaaa", "bbbb", "cccc"].map(line).join("\n"))
  expect(rowsOf(page).map((row) => row.match(/[a-c]{4}/g).length)).toEqual([14, 14, 14, 6])
  expect(rowsOf(press(page, "j", "v")).slice(2, 4)).toEqual([`▸ 2 ${"bbbb ".repeat(14).trim()}`, "bbbb bbbb"])
})
