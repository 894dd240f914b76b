import { expect, test } from "bun:test"
import { cpSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { repliesInFile } from "../../../src/cli/questions-file.ts"
import { conditionsOf } from "../../../src/engine/rules/conditions.ts"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { describeReadOnly } from "../../../src/engine/schema/settings.ts"
import { initialRun, reduce } from "../../../src/engine/state/reduce.ts"
import { readLog } from "../../../src/engine/storage/log.ts"
import { loadRun } from "../../../src/engine/storage/runs.ts"
import { openStore } from "../../../src/engine/storage/store.ts"
import { makeRepo } from "../../support/repo.ts"

const fixture = (name) => join(import.meta.dir, "../../fixtures", name)
const rows = (run) => run.findings.map(({ id, severity, decision }) => `${id} ${severity} ${decision.state}`)

test("a drafted and debated run of format 1 opens whole", () => {
  const { run } = loadRun(fixture("run-format-1-debate.jsonl"))
  expect([outcomeOf(run).status, run.signedOff, run.task]).toEqual(["conditional", true, "Mail the statements"])
  expect(rows(run)).toEqual(["F1 blocker fixed", "F2 blocker fixed", "F3 major open"])
  expect(conditionsOf(run)).toMatchObject([{ finding: "F3", effort: "one line" }])
})

test("an adapted run of format 1 opens whole", () => {
  const { run } = loadRun(fixture("run-format-1-auto.jsonl"))
  expect([outcomeOf(run).status, run.adaptations.map(({ kind }) => kind)]).toEqual(["conditional", ["ignore-minors"]])
  expect(rows(run)).toEqual(["F1 nit skipped", "F2 minor skipped", "F3 major fixed"])
})

test("a questions file of format 1 gives its answers", async () => {
  await using repo = await makeRepo()
  const store = openStore(repo.root, repo.env)
  const { started, events } = readLog(fixture("run-format-1-debate.jsonl"))
  const untilAnswered = events.findIndex(({ type }) => type === "replied")
  const asking = events.slice(0, untilAnswered).reduce(reduce, initialRun(started))
  cpSync(fixture("questions-format-1.md"), join(store.dir, "questions", `${asking.id}.md`))
  expect(repliesInFile(store, asking)).toEqual([{ type: "reply", question: "How often?", answer: "Weekly" }])
})

const AUTHOR_FIXES = "The agent that asked for this review does the fixing"
const NOT_CHECKED_OUT = "a..b ends at 1234567, which is not what is checked out"

test.each([
  [AUTHOR_FIXES, { kind: "author-fixes" }],
  [NOT_CHECKED_OUT, { kind: "unfixable", message: NOT_CHECKED_OUT }],
])("a read-only run opens whether its log holds the sentence or the tagged reason: %s", async (sentence, reason) => {
  await using repo = await makeRepo()
  const file = join(repo.root, "run.jsonl")
  const log = readFileSync(fixture("run-format-1-diff.jsonl"), "utf8")
  for (const stored of [sentence, reason]) {
    writeFileSync(file, log.replaceAll('"readOnly":null', `"readOnly":${JSON.stringify(stored)}`))
    const { readOnly } = loadRun(file).run.settings
    expect([readOnly, describeReadOnly(readOnly)]).toEqual([reason, sentence])
  }
})
