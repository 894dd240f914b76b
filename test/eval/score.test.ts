import { expect, test } from "bun:test"
import { Answers } from "../../src/eval/answers.ts"
import { matchKeywords } from "../../src/eval/keywords.ts"
import { score } from "../../src/eval/score.ts"
import { ANSWERS } from "./support.ts"

test.each([
  ["No Idempotency key", "idempoten", true],
  ["It is nonidempotent", "idempoten", false],
  ["the **same** `request`\n_id_", "same request id", true],
  ["drops `shelf_code`", "shelf_code", true],
  ["reads config/.env", ".env", true],
  ["it doesn’t retry", "doesn't", true],
  ["an idle worker", "id ", false],
  ["by its id", "id ", true],
  ["退款被重复支付", "重复", true],
])("whether %j holds the sign %j: %p", (words, sign, holds) => {
  expect(matchKeywords(words, [[sign]]) !== undefined).toBe(holds)
})

const answers = Answers.parse(Bun.TOML.parse(ANSWERS))
const found = (id, titles, more = {}) => ({
  id,
  severity: "major",
  blocking: true,
  line: 3,
  quote: "",
  dismissed: null,
  wordings: titles.map((title) => ({ reviewer: "plain", title, problem: "", scenario: "" })),
  ...more,
})

test("only one wording with a sign of every group catches a defect", () => {
  const halves = found("F1", ["It pays twice", "No idempotency key"])
  const quoted = found("F2", ["This line is risky"], { quote: "twice, with no dedup" })
  expect(score([halves, quoted], answers)).toMatchObject({ missed: ["double-refund"], false_blocking: ["F1", "F2"] })
  const whole = score([found("F1", ["Risky", "Without dedup it pays twice"])], answers)
  expect(whole).toMatchObject({ caught: ["double-refund"], caught_blocking: ["double-refund"], false_blocking: [] })
  expect(whole.findings[0].describes).toEqual([{ defect: "double-refund", wording: 1, signs: ["twice", "dedup"] }])
})

test("what is dismissed, debatable or not blocking is not false, and a defect counts once", () => {
  const mild = { severity: "minor", blocking: false }
  const dismissed = found("F1", ["Without dedup it pays twice"], { dismissed: "verifier: refuted", blocking: false })
  const others = score([dismissed, found("F2", ["Retries have no limit"]), found("F3", ["Typo"], mild)], answers)
  expect(others).toMatchObject({ caught: [], false_blocking: [] })
  expect(others.findings.map(({ counts_as }) => counts_as)).toEqual(["dismissed", "fair", "unscored"])
  const twice = [found("F1", ["No dedup: paid twice"], mild), found("F2", ["A double refund, not idempotent"], mild)]
  expect(score(twice, answers)).toMatchObject({ caught: ["double-refund"], caught_blocking: [] })
})
