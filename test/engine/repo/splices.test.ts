import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { contentLike, readContent, writeChanges } from "../../../src/engine/repo/changes.ts"
import { reverseChanges } from "../../../src/engine/repo/revert.ts"
import { applySplices, locateEdit, splicesOverlap } from "../../../src/engine/repo/splices.ts"
import { makeRepo } from "../../support/repo.ts"

const SEEDED = { seed: 20261225, numRuns: 200 }
const words = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "é", "漢", "$&", "😀"), maxLength: 12 })
const parts = fc.array(fc.record({ between: words, replacement: fc.option(words) }), { maxLength: 6 })

test("edits change their anchors and nothing else, in any order", () => {
  const property = fc.property(parts, (pieces) => {
    const text = pieces.map(({ between }, index) => `${between}<${index}>`).join("")
    const splices = pieces.flatMap(({ replacement }, index) =>
      replacement === null ? [] : [locateEdit({ path: "p", old: `<${index}>`, new: replacement }, text)],
    )
    const expected = pieces.map(({ between, replacement }, index) => between + (replacement ?? `<${index}>`)).join("")
    expect(splices.some((a) => splices.some((b) => a !== b && splicesOverlap(a, b)))).toBe(false)
    expect([applySplices(text, splices), applySplices(text, splices.toReversed())]).toEqual([expected, expected])
  })
  fc.assert(property, SEEDED)
})

test("an anchor that occurs twice is never placed", () => {
  const property = fc.property(words, words, (old, between) => {
    expect(locateEdit({ path: "p", old: `x${old}`, new: "y" }, `x${old}${between}x${old}`)).toContain("times")
  })
  fc.assert(property, SEEDED)
})

test("a chain of writes is taken back byte for byte, whatever the file's form", async () => {
  await using repo = await makeRepo({}, { git: false })
  const form = fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  )
  const property = fc.property(form, words, fc.array(words, { maxLength: 3 }), (encode, first, later) => {
    repo.write({ "p.md": encode(`# P\n${first}`) })
    const original = readContent(repo.root, "p.md")
    const changes = later.map((text) => {
      const before = readContent(repo.root, "p.md")
      const change = { path: "p.md", before, after: contentLike(before, `# P\n${text}`, "p.md") }
      writeChanges(repo.root, [change])
      expect(Buffer.from(readContent(repo.root, "p.md").base64, "base64")).toEqual(encode(`# P\n${text}`))
      return change
    })
    writeChanges(repo.root, reverseChanges(repo.root, changes))
    expect(readContent(repo.root, "p.md")).toEqual(original)
  })
  fc.assert(property, { ...SEEDED, numRuns: 50 })
})
