import { expect, test } from "bun:test"
import * as fc from "fast-check"
import MarkdownIt from "markdown-it"
import { heading, inlineCode, type ReportBlock, textBlock } from "../../src/report/blocks.ts"
import { renderMarkdown } from "../../src/report/markdown.ts"
import { renderText } from "../../src/report/text.ts"

const PIECES = [
  ..."|`\\*_#<>&[]()!~-+=$ \n",
  ...["```", "a", "1. ", "<img src=x>", "[a](b)", "<!--", "&amp;", "@octocat", "#12", "https://example.com/a", "    "],
]
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }).map((pieces) => `${pieces.join("")}x`)
const markdown = new MarkdownIt({ html: true, linkify: true })

function everywhere(text: string): ReportBlock[] {
  return [
    heading(text),
    textBlock(text),
    { kind: "list", items: [[text]] },
    { kind: "table", head: ["A", "B"], rows: [[text, inlineCode(text)]] },
  ]
}

test("any text reads the same in Markdown, and adds no mark-up", () => {
  const shape = (text: string) => markdown.parse(renderMarkdown(everywhere(text)), {})
  const plain = shape("x").map((token) => token.type)
  fc.assert(
    fc.property(hostile, (text) => {
      const tokens = shape(text)
      expect(tokens.map((token) => token.type)).toEqual(plain)
      for (const { children, content } of tokens) {
        if (!children || /^[AB]$/.test(content)) continue
        expect(children.map((child) => child.content).join("")).toBe(text.replace(/\s+/g, " ").trim())
        for (const child of children.filter(({ type }) => type !== "code_inline")) {
          expect(child.type).toBe("text")
          expect(child.content).not.toMatch(/@\w|#\d|https:/)
        }
      }
    }),
    { seed: 1, numRuns: 500 },
  )
})

test("on a terminal nothing is wider than the window, and nothing is cut", () => {
  const long = "返金を二回してしまう ".repeat(12)
  const text = renderText([...everywhere(long), { kind: "entry", spans: [long], fields: [["Fix", long]] }], {
    colour: true,
    width: 60,
  })
  expect(Math.max(...text.split("\n").map((line) => Bun.stringWidth(line)))).toBeLessThanOrEqual(60)
  expect(text.match(/返/g)).toHaveLength(12 * 7)
})

test("colour comes only when asked for", () => {
  const blocks = [textBlock({ text: "BLOCKED", tone: "bad" })]
  expect(renderText(blocks, { colour: false, width: 80 })).toBe("BLOCKED")
  expect(renderText(blocks, { colour: true, width: 80 })).toContain("\x1b[1;31mBLOCKED")
})
