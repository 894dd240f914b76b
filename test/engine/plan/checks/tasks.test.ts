import { afterAll, expect, test } from "bun:test"
import { makeRepo } from "../../../support/repo.ts"
import { check } from "./support.ts"

const repo = await makeRepo()
afterAll(() => repo[Symbol.asyncDispose]())

const tasks = (...bodies: string[]) => bodies.map((body, at) => `### Task ${at + 1}: Work\n\n${body}\n`).join("\n")
const kit = (...notes: string[]) => notes.map((note, at) => `- [ ] T00${at + 1} [P] Work ${note}\n`).join("")
const todo = (id: string, needs: string) => `  - id: ${id}\n    content: Work\n    dependencies:\n      - ${needs}\n`

test.each([
  [tasks("Depends on Task 2.", "**Dependencies**: Task 1"), "Task 1 → Task 2 → Task 1"],
  [tasks("Blocked by: Tasks 2-3", "", "Requires Task 1 (the table)."), "Task 1 → Task 3 → Task 1"],
  [tasks("Blocks: Task 2\nDepends on: Task 2", ""), "Task 1 → Task 2 → Task 1"],
  [tasks("**Depends on:**\n- Task 2: the table", "Depends on: 1"), "Task 1 → Task 2 → Task 1"],
  [tasks("After: Task 2", "depends_on: [1]"), "Task 1 → Task 2 → Task 1"],
  [tasks("Depends: #2", "Must be done after Task 1."), "Task 1 → Task 2 → Task 1"],
  ["| ID | Task | Depends on |\n|--|--|--|\n| T1 | A | T2 |\n| T2 | B | T1 |", "T1 → T2 → T1"],
  [tasks("Depends on: Task 1"), "Task 1 → Task 1"],
  [`${tasks("", "")}\n## Order\n\n| Task | Depends on |\n|---|---|\n| 1 | 2 |\n| 2 | 1 |`, "Task 1 → Task 2 → Task 1"],
  [`${kit("(depends on T003)", "", "")}\n## Order\n\nT001 → T002 → T003`, "T001 → T003 → T002 → T001"],
  ["### 1. Store\n**Depends on**: 2\n\n### 2. Route\n**Depends on**: 1", "Task 1 → Task 2 → Task 1"],
  ["### U1. Store\n**Dependencies:** U2\n\n### U2. Route\n**Dependencies:** U1", "U1 → U2 → U1"],
  [
    "## Phase 1: A\nDepends on Phase 2.\n- [ ] x\n## Phase 2: B\nDepends on Phase 1.\n- [ ] y",
    "Phase 1 → Phase 2 → Phase 1",
  ],
  ["### タスク1: 保存\nタスク2に依存する。\n\n### タスク2: 経路\n依存：タスク１", "Task 1 → Task 2 → Task 1"],
  ["### 任务 1：存储\n依赖：任务 2\n\n### 任务 2：路由\n依赖于任务1", "Task 1 → Task 2 → Task 1"],
  [`---\ntodos:\n${todo("store", "route")}${todo("route", "store")}---\n`, "store → route → store"],
])("a cycle in %j", async (text, ring) => {
  expect((await check(repo.root, text)).found).toEqual([`dependency-cycle ${ring}`])
})

test.each([
  [tasks("", "Depends on: Task 1, Task 9"), "Task 9"],
  [tasks("", "Depends on Tasks 1 and 9."), "9"],
  [tasks("", "Depends on: Task 1; Task 9"), "Task 9"],
  ["Task 1: Store\n\n\tDepends on: Task 7", "Task 7"],
  [tasks("", "Use the table from Task 7."), "Task 7"],
  [kit("", "(depends on T001-T022)"), "T022"],
  [`---\ntodos:\n${todo("store", "nothing")}---\n`, "nothing"],
])("an unknown task in %j", async (text, subject) => {
  expect((await check(repo.root, text)).found).toEqual([`unknown-task ${subject}`])
})

test.each([
  tasks("Dependencies: None", "Depends on Task 1 and 2 new libraries.", "Depends on Tasks 1-3."),
  tasks("It does not depend on Task 2.", "Depends on Task 1; may run beside Task 3.", "Blocked by #412."),
  tasks("Task 2 depends on this.", "Task 2 depends on Task 1, Task 3 depends on Task 2.", ""),
  tasks("Depends on Task 9 of the billing plan.", "Dependencies: 3.2 or later of zod. See step 4, and Task 1.2."),
  tasks("```\nDepends on: Task 9\n```"),
  `${kit("", "(depends on T001)", "(depends on T002)")}\n## Needs\n\nT003 → T002 → T001`,
  "- [ ] 1. Store\n  - [ ] 1.1 Table\n  - [ ] 1.2 Index (depends on 1.1)\n- [ ] 2. Route (depends on Task 1)",
  `## Phase 1\n${tasks("Depends on Task 2", "")}## Phase 2\n${tasks("", "Depends on Task 1")}`,
])("nothing wrong in %j", async (text) => {
  expect((await check(repo.root, text)).found).toEqual([])
})

test("a misspelt todo is repaired, and a later task is a hint", async () => {
  const text = `---\ntodos:\n  - id: add-store\n    content: Work\n${todo("route", "add-stor")}---\n`
  expect((await check(repo.root, text)).repaired).toBe(text.replace("- add-stor\n", "- add-store\n"))
  expect((await check(repo.root, tasks("Depends on Task 2", ""))).hints).toEqual([
    "Task 1 needs Task 2, which comes later.",
  ])
})

const SPEC =
  "- **FR-001**: Retry.\n- **FR-002**: Record.\n- **FR-003**: Alert.\n- **FR-004**: Purge.\n- **SC-001**: Quick."
const KIRO = "### Requirement 1\n\n1. WHEN a\n2. WHEN b\n\n### Requirement 2\n\n1. WHEN c\n2. WHEN d"
const uncovered = (id: string) => `uncovered-requirement ${id}`

test.each([
  [SPEC, "Addresses: FR-1, FR-2, FR-4, FR-7", ["unknown-requirement FR-7", uncovered("FR-003")]],
  [SPEC, kit("(FR-001/002)", "(FR-003b)"), [uncovered("FR-004")]],
  [SPEC, kit("(FR-001..FR-003)", "(FR-004), in 5 tries"), []],
  [SPEC, kit("(FR-001)", "as in spec 083 FR-012"), []],
  [SPEC, kit("", ""), []],
  [SPEC.replace(/.*FR-004.*/, ""), kit("[FR-001]", "[FR-002]"), [uncovered("FR-003")]],
  [SPEC, "Addresses: FR-1 to FR-4, NFR-9", ["unknown-requirement NFR-9"]],
  ["- **AUTH-01**: Log in.\n- **AUTH-02**: Log out.", "Addresses: AUTH-01", [uncovered("AUTH-02")]],
  [`${SPEC}\n- **FR-005** (deferred): Export.`, "Covers: FR-001 to FR-004", []],
  [KIRO, "- [ ] 1. Work\n  - _Requirements: 1.1, 3.1_", ["unknown-requirement 3.1", uncovered("1.2"), uncovered("2")]],
  [KIRO, "- [ ] 1. Work\n  - _Requirements: 1.1-1.2, 2_", []],
  [KIRO.replaceAll("Requirement", "要件"), "- [ ] 1. 作業\n  - _要件: 1.1、1.2、2.1_", [uncovered("2.2")]],
  ["### Requirement: Retry\n### Requirement: Alert", "- [ ] 1.1 Work (Requirement: Retry)", [uncovered("Alert")]],
  [
    undefined,
    "## Requirements\n- R1. A\n- R2-R3. B\n## Units\n### U1. Work\n**Requirements:** R1-R2",
    [uncovered("R3")],
  ],
])("requirements of %j in %j", async (spec, text, found) => {
  expect((await check(repo.root, text, spec)).found).toEqual(found)
})

test.each([
  ["### Task 1: Store\n### Task 2: Route\n### Task 2: Page\n", ["duplicate-task 2"]],
  ["## A\n- [ ] T001 Store\n- [ ] T002 Route\n## B\n- [ ] T002 Page\n", ["duplicate-task T002"]],
  ["### Task 1: Store\n### Task 1: Route\n", ["duplicate-task 1"]],
  ["## Phase 1\n### Task 1: Store\n### Task 2: Route\n## Phase 2\n### Task 1: Page\n### Task 2: Mail\n", []],
  ["### Task 1: Store\n### Task 1: Store (tests)\n", []],
])("an id that is used twice: %j", async (text, found) => {
  expect((await check(repo.root, text)).found).toEqual(found)
})

test("npm start needs a script, or a server.js", async () => {
  await using node = await makeRepo({ "package.json": "{}" })
  expect((await check(node.root, "Run `npm start`.")).found).toEqual(["missing-script start"])
  node.write({ "server.js": "" })
  expect((await check(node.root, "Run `npm start`.")).found).toEqual([])
})
