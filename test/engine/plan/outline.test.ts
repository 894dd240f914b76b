import { expect, test } from "bun:test"
import * as fc from "fast-check"
import { parseBlocks } from "../../../src/engine/plan/blocks.ts"
import { decisionSplice } from "../../../src/engine/plan/decisions.ts"
import { planDepth } from "../../../src/engine/plan/depth.ts"
import { outlineOf } from "../../../src/engine/plan/outline.ts"

const plan = (text: string) => [{ path: "plan.md", text }]
const repeated = (times: number, line: string) =>
  Array.from({ length: times }, (_, index) => line.replace("N", `${index + 1}`)).join("\n")
const DECIDED = [{ question: "Which store?", answer: "SQLite,\nfor now" }]
const decided = (text: string) => {
  const splice = decisionSplice({ path: "plan.md", text }, DECIDED)
  return text.slice(0, splice.start) + splice.new + text.slice(splice.start)
}

test.each([
  ["task headings", "## Phase 1: P\n### Task 1: A\n- [ ] **Step 1: s**\n\n### Task 2: B\n", "1", "1 A 2-3, 2 B 5-5"],
  ["spec-kit", "## Phase 1: P\n- [ ] T001 [P] A\n- [x] T013b B\n  more\n", "1", "T001 [P] A 2-2, T013b B 3-4"],
  ["Kiro", "- [ ] 1. G\n  - [ ] 1.1 A\n  - [ ]* 1.2 B\n- [ ] 2. C\n", "1", "1.1 A 2-2, 1.2 B 3-3, 2 C 4-4"],
  ["OpenSpec", "## 1. Core\n- [ ] 1.1 A\n## 2. Docs\n- [ ] 2.1 B\n", "1 2", "1.1 A 2-2, 2.1 B 4-4"],
  ["bold units", "## Units\n- [ ] **Unit 1: A**\n\nGoal\n\n- [ ] **Unit 2: B**\n## Risks\n", "", "1 A 2-4, 2 B 6-6"],
  ["unit headings", "### U1. A\n### U2. B\n", "", "U1 A 1-1, U2 B 2-2"],
  ["front matter", "---\ntodos:\n  - id: a\n    content: A\n---\n### 1. X\n", "", "a A 3-4"],
  ["numbered headings", "## 1. Overview\n## Tasks\n### 1. A\n## Verification\n### 1. V\n", "", "1 A 3-3"],
  ["unnumbered tasks", "## Phase 1: P\n- [ ] Task: A\n    - [ ] s\n", "1", " A 2-3"],
  ["milestones", "## Progress\n- [x] done\n## Plan\n### Milestone 1: A\n", "", "1 A 4-4"],
  ["a numbered list", "## Goals\n1. G\n## Steps\n1. A\n2. B\n", "", "1 A 4-4, 2 B 5-5"],
  ["setext headings", "Title\n\nTask 1: A\n---\ntext\n\nTask 2: B\n---\n", "", "1 A 3-5, 2 B 7-8"],
  ["plain text", "Task 1: A\nTask 2 needs it.\nTask 2: B\nmore\n", "", "1 A 1-2, 2 B 3-4"],
  ["Japanese", "## フェーズ１：準備\n###\u3000タスク1：型\n### タスク2：保存\n", "1", "1 型 2-2, 2 保存 3-3"],
  ["hidden text", "## Task 1: A\n```\n## Task 2: B\n```\n<!--\n## Task 3: C\n-->\n", "", "1 A 1-7"],
  ["code that leaves its list", "## Task 1: A\n- a\n  ```\nb\n  ```\n## Task 2: B\n", "", "1 A 1-5, 2 B 6-6"],
])("outlines %s", (_, text, phases, tasks) => {
  const outline = outlineOf(plan(text))
  expect(outline.phases.map(({ id }) => id).join(" ")).toBe(phases)
  expect(outline.tasks.map((task) => `${task.id} ${task.title} ${task.line}-${task.endLine}`).join(", ")).toBe(tasks)
})

test("a feature's task list outweighs its design", () => {
  const design = { path: "f/design.md", text: repeated(3, "### N. Part") }
  expect(outlineOf([design, { path: "f/tasks.md", text: "- [ ] T001 A" }]).tasks).toMatchObject([
    { path: "f/tasks.md" },
  ])
})

test("blocks know their lines and their section", () => {
  expect(parseBlocks("# T\n\n3. a\n   - b\n\n| x | y |\n|---|---|\n\n```sh\nls\n```\n")).toMatchObject([
    { kind: "heading", text: "T", line: 1, scopeEnd: 11 },
    { kind: "item", text: "a", marker: "3.", level: 1, line: 3, scopeEnd: 4, section: { text: "T" } },
    { kind: "item", text: "b", level: 2, line: 4 },
    { kind: "row", text: "x | y", line: 6 },
    { kind: "code", text: "\nls\n", marker: "sh", line: 9, endLine: 11 },
  ])
})

test.each([
  [repeated(4, "## Task N: A"), "light", "4 tasks"],
  [repeated(5, "## Task N: A"), "standard", "5 tasks"],
  [repeated(10, "## Task N: A"), "deep", "10 tasks"],
  [repeated(2, "## Phase N: A"), "light", "2 phases, 0 tasks"],
  [repeated(3, "## Phase N: A"), "standard", "3 phases, 0 tasks"],
  [repeated(5, "## Phase N: A"), "deep", "5 phases, 0 tasks"],
  ["# Refunds\n## Task 1: Call Stripe", "deep", "regulated domain (payments), 1 task"],
  ["# Export\nSend patient files under HIPAA.", "deep", "regulated domain (health), 0 tasks"],
  ["# Health check\nReport health, as the billing service does.", "light", "0 tasks"],
  ["# Export\n## Non-goals\nPayments, refunds and invoices.", "light", "0 tasks"],
] as const)("depth of %j", (text, depth, reason) => {
  expect(planDepth(plan(text))).toEqual({ depth, reason })
})

test.each([
  ["# P\ntext", "# P\ntext\n\n## Decisions\n\n- NEW\n"],
  ["## Decisions\n* old\n  - detail\n\n## Tasks\n", "## Decisions\n* old\n  - detail\n* NEW\n\n## Tasks\n"],
  ["## Key Decisions\n### Store\n", "## Key Decisions\n\n- NEW\n\n### Store\n"],
  ["```\n## Decisions\n```\n", "```\n## Decisions\n```\n\n## Decisions\n\n- NEW\n"],
])("records a decision in %j", (text, expected) => {
  expect(decided(text)).toBe(expected.replace("NEW", "Which store? Decided: SQLite, for now"))
})

test("no text upsets the reader, and every part lies within it", () => {
  const marks = ["\n", "\n\n", "# ", "- ", "[ ] ", "1. ", "1.1 ", "  ", "> ", "```", "---\n", "|", "<!--", "-->", "**"]
  const words = ["Task 1: ", "Phase 2 ", "T001 ", "todos:", " - id: ", "Decisions", "Steps"]
  const piece = fc.oneof(
    fc.constantFrom(...marks),
    fc.constantFrom(...words),
    fc.string({ unit: "binary", maxLength: 2 }),
  )
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
      const text = pieces.join("").replaceAll("\r", "")
      const { phases, tasks } = outlineOf(plan(text))
      for (const { line, endLine } of [...phases, ...tasks, ...parseBlocks(text)]) {
        expect(line >= 1 && line <= endLine && endLine <= text.split("\n").length).toBe(true)
      }
      expect(planDepth(plan(text)).reason).toContain(`${tasks.length} task`)
      expect(decided(text)).toContain("Which store?")
    }),
    { seed: 5, numRuns: 1000 },
  )
})

test("the steps under an implementation order are the tasks, and that heading is none", () => {
  const design = repeated(3, "## N. Design of part N")
  const tasksOf = (text) => outlineOf(plan(text)).tasks.map(({ title }) => title)
  expect(tasksOf(`${design}\n## 4. Implementation Order\n${repeated(12, "N. Do it")}`)).toEqual(Array(12).fill("Do it"))
  expect(tasksOf(`${design}\n## 4. Implementation Order\nAs above.`)).toHaveLength(3)
})

test("an ExecPlan's tasks are under Progress, and a long plan without tasks is not reviewed lightly", () => {
  expect(planDepth(plan(`## Plan of work\nFirst add it.\n## Progress\n${repeated(6, "- [ ] Part N")}`)).reason).toBe(
    "6 tasks",
  )
  expect(planDepth(plan("Some words. ".repeat(500))).depth).toBe("standard")
})
