import { expect, test } from "bun:test"
import { search } from "../../../src/engine/repo/search.ts"
import { makeRepo } from "../../support/repo.ts"

test("a match in an older encoding is shown as text", async () => {
  const source = Buffer.from("\r\ntotal() // \xcf\xeb\xe0\xed \xf0\xe0\xe1\xee\xf2\xfb\r\n", "latin1")
  await using repo = await makeRepo({ "a.c": source })
  const query = { pattern: "total", literal: true, path: "", glob: null, limit: 5 }
  const { matches } = await search(repo.root, [], query, new AbortController().signal)
  expect(matches).toEqual([{ path: "a.c", line: 2, text: "total() // План работы" }])
})
