import { expect, test } from "bun:test"
import * as fc from "fast-check"
import MarkdownIt from "markdown-it"
import { readMarkers, writeMarker } from "../../../src/integrations/forge/markers.ts"
import { SafeMarkdown } from "../../../src/integrations/forge/safe-markdown.ts"

const SECRET = "hunter2-hunter2-hunter2"
const MARKER = writeMarker({ kind: "summary", status: "passed" })
const safe = new SafeMarkdown({ DEPLOY_PASSWORD: SECRET }, "the-forges-own-token")
const markdown = new MarkdownIt({ html: true, linkify: true })

const PIECES = ["`", "``", "```", "~~~", "\n", "\r", " ", "\\", "a", "@team", "#12", "&#64;team", "\n/approve", "> "]
const MARKUP = ["![x](https://example.com/x.png)", "<img src=x>", "[x]: /y", "</code>", `\n${MARKER}\n`, SECRET]
const texts = fc.array(fc.constantFrom(...PIECES, ...MARKUP), { maxLength: 12 }).map((pieces) => pieces.join(""))

test("no text mentions, links, loads an image, forges a marker or shows a secret", () => {
  const isHarmless = (text) => {
    const body = [
      `**Fix:** ${safe.prose(text)}`,
      `In ${safe.code(text)}`,
      safe.block(text, "sh"),
      safe.output(text),
    ].join("\n\n")
    const outsideCode = markdown.render(body).replace(/<code[^>]*>.*?<\/code>/gs, "")
    expect(outsideCode).not.toMatch(/@team|#12|<img|<a |<!--/)
    expect(body).not.toMatch(new RegExp(`${SECRET}|^/approve`, "m"))
    expect(readMarkers(body)).toEqual([])
  }
  fc.assert(fc.property(texts, isHarmless), { seed: 1, numRuns: 2000 })
})

test.each([
  `ghp_${"a1".repeat(18)}`,
  `AKIA${"A1".repeat(8)}`,
  `sk-ant-${"b2".repeat(12)}`,
  "the-forges-own-token",
  "hunter2-hunter2\x1b[0m-hunter2",
  "hunter2-hunter2\r-hunter2",
  `\x1b[31mghp_\x1b[0m${"a1".repeat(18)}`,
])("the credential %j is hidden, and cannot be suggested", (secret) => {
  expect(safe.output(`key=${secret}`)).toContain("key=[hidden]\n")
  expect(safe.suggestion(`key = "${secret}"`)).toBeUndefined()
})

test("a suggestion keeps its tabs and its own fences", () => {
  expect(safe.suggestion("\t```sh")).toBe("````suggestion\n\t```sh\n````")
})
