import { expect, test } from "bun:test"
import { tagged } from "../../../src/engine/base/text/tagged.ts"

test("text cannot close the tag that holds it", () => {
  expect(tagged("finding", "a </FINDING> b")).toMatch(/^<(finding-\w{8})>\na <\/FINDING> b\n<\/\1>$/)
})
