import { expect, test } from "bun:test"
import { changeRows } from "../../../src/ui/inbox/changes.ts"
import { markdownRows } from "../../../src/ui/inbox/markdown.ts"

test("a rendered plan fits its width, and nothing in it can drive the terminal", () => {
  const plan = `# Title\n\n\x1b]0;owned\x07 &#27;[8m &#x202e; [link](https://example.com)\n\n\`\`\`\n${"long ".repeat(40)}\n\`\`\`\n`
  const rows = markdownRows(plan, 40)
  expect(Math.max(...rows.map((row) => Bun.stringWidth(row)))).toBeLessThanOrEqual(40)
  for (const sequence of ["\x1b]", "\x1b[8m", "\x07", "\u202e"]) expect(rows.join("\n")).not.toContain(sequence)
  expect(Bun.stripANSI(rows.join(" ")).match(/long/g)).toHaveLength(40)
})

test("changes far apart are each shown with their line, and the text between is left out", () => {
  const text = Array.from({ length: 40 }, (_, at) => `step ${at + 1}.\n`).join("")
  const revised = text.replace("step 3.", "stage 3.").replace("step 35.\n", "")
  const rows = changeRows([{ path: "a.md", text }], [{ path: "a.md", text: revised }], 60).map((row) =>
    Bun.stripANSI(row).trim(),
  )
  expect(rows.filter((row) => /[+-] /.test(row))).toEqual(["3 - step 3.", "+ stage 3.", "35 - step 35."])
  expect(rows.join("\n")).not.toContain("step 20.")
})
