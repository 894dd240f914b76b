import { expect, test } from "bun:test"
import { unfinishedTaskClaims } from "../../../src/engine/diff/tasks.ts"

const tasks = ["1", "1.2", "12"].map((id, at) => ({ id, title: `Step ${"abc"[at]}`, path: "plan.md", line: at + 1 }))
const gaps = (summary, findings = []) =>
  unfinishedTaskClaims(tasks, { summary, findings }).map((it) => `${it.line} ${it.category}`)

test.each([
  ["Task 1: missing - nothing does it", ["1 missing"]],
  ["- **Task 1.2**: Partial. Half of it", ["2 partial"]],
  ["Task 12 (the export): missing", ["3 missing"]],
  ["Task 1: done. Task 12: missing; Task 1.2: changed", ["3 missing"]],
  ["12 — partial", ["3 partial"]],
  ["Task 1: done - the missing check is there\nTask 12: changed - partial refunds", []],
  ["I read 12 files, and nothing is missing.", []],
])("%j leaves %j to be filed", (summary, expected) => {
  expect(gaps(summary)).toEqual(expected)
})

test("a gap that has its finding gets no second one", () => {
  const filed = { severity: "major", title: "Task 12: nothing exports", problem: "", path: "a.ts", line: 1, quote: "" }
  expect(gaps("Task 12: missing\nTask 1: missing", [filed])).toEqual(["1 missing"])
})

test("a passing remark on a task does not stand for its gap", () => {
  const remark = (severity) => [{ severity, title: "Task 1 is worded oddly", problem: "", path: "a.ts", quote: "" }]
  expect([gaps("Task 1: missing", remark("minor")), gaps("Task 1: partial", remark("nit"))]).toEqual([
    ["1 missing"],
    ["1 partial"],
  ])
  expect(gaps("Task 1: partial", remark("minor"))).toEqual([])
})
