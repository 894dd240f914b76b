import { expect, test } from "bun:test"
import * as keys from "../../../src/engine/schema/call-keys.ts"

test("call keys keep the form that stored logs hold", () => {
  const review = keys.reviewKey({ number: 12 }, "spec-2")
  expect([review, keys.fixKey(2, 1, 1), keys.fixKey(2, 1, 3), keys.authoringKey(2)]).toEqual([
    "r12/review/spec-2",
    "r2/fix/1",
    "r2/fix/1/3",
    "make/2",
  ])
  const verify = keys.verifyKey(1, "F1", "major", "r1/review/skeptic#1")
  expect(verify).toBe("r1/verify/F1/major/r1/review/skeptic#1")
  expect([keys.slotNameOf(review), keys.slotNameOf(review, 12)]).toEqual(["spec-2", "spec-2"])
  expect([keys.slotNameOf(review, 1), keys.slotNameOf(verify, 1)]).toEqual([undefined, undefined])
})
