import { expect, test } from "bun:test"
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { outcomeOf } from "../../../src/engine/rules/outcome.ts"
import { readRejections } from "../../../src/engine/storage/rejections.ts"
import { listRuns } from "../../../src/engine/storage/run-index.ts"
import { findRun, loadRun } from "../../../src/engine/storage/runs.ts"
import { cutEverywhere } from "../../support/cut-the-log.ts"
import { CLEANUP, CLEANUP_FIX, openEngine, PLAN, QUEUE, QUEUE_FIX, ROUNDING } from "../../support/engine.ts"
import { answer, fixer, verdict } from "../../support/model-server.ts"

const FIXTURES = join(import.meta.dir, "../../fixtures")
const story = {
  structural: ({ text }) => answer(ROUNDING, ...(text.includes("This is round 1.") ? [QUEUE] : [])),
  verifier: ({ text }) => verdict(text.includes(ROUNDING.input.title) ? "refuted" : "confirmed"),
  gate: () => answer(CLEANUP),
  fixer: fixer(QUEUE_FIX, CLEANUP_FIX),
}

test("a run cut after any event resumes to the same end, and repeats no finished call", async () => {
  await using engine = await openEngine(story)
  const whole = await engine.review({ fix: true })
  expect([whole.status, whole.rounds.length]).toEqual(["passed", 3])
  await cutEverywhere(engine, whole, { fix: true })
}, 120_000)

test("a file that matches neither side of a logged edit is asked about, and kept", async () => {
  await using engine = await openEngine(story)
  const { file } = findRun(engine.store, (await engine.review({ fix: true })).id)
  const lines = readFileSync(file, "utf8").split("\n")
  writeFileSync(
    file,
    `${lines.slice(0, lines.findIndex((line) => line.includes('"type":"writing"')) + 1).join("\n")}\n`,
  )
  const mine = PLAN.replace("in an array", "in Redis")
  engine.repo.write({ "plan.md": mine })
  expect((await engine.resume({ fix: true })).reason).toContain("plan.md changed")
  await engine.resume({ fix: true })
  expect(engine.plan()).toBe(mine)
})

test.each([
  ["damage in the middle", (text) => text.replace('"round_started"', '"round_sta'), "damaged at line 3"],
  ["an unknown event", (text) => text.replace('"round_started"', '"other"'), "damaged at line 3"],
  ["a newer format", (text) => text.replace('"format":1', '"format":99'), "format 99"],
  ["an empty file", () => "", "damaged at line 1"],
])("%s is refused by name and left alone", async (_, spoil, message) => {
  await using engine = await openEngine()
  const { file } = findRun(engine.store, (await engine.review()).id)
  const spoilt = spoil(readFileSync(file, "utf8"))
  writeFileSync(file, spoilt)
  await expect(engine.reopen()).rejects.toThrow(new RegExp(`${file}.*${message}`))
  expect(readFileSync(file, "utf8")).toBe(spoilt)
  expect(listRuns(engine.store)).toMatchObject([{ damage: expect.stringContaining(message) }])
})

test("only the owner can read what is stored", async () => {
  await using engine = await openEngine()
  await engine.review({ fix: true })
  const paths = ["", ...readdirSync(engine.store.home, { recursive: true })]
  expect(paths.filter((path) => statSync(join(engine.store.home, path)).mode & 0o077)).toEqual([])
})

test("a log of format 1 opens whole", () => {
  const { run } = loadRun(join(FIXTURES, "run-format-1.jsonl"))
  expect(outcomeOf(run).status).toBe("passed")
  expect(run.findings.map(({ id, decision }) => `${id} ${decision.state} by ${decision.by}`)).toEqual([
    "F1 rejected by user",
    "F2 fixed by fixer",
  ])
  expect([run.rounds.length, run.writes.length]).toEqual([2, 1])
})

test("rejections of format 1 open whole", () => {
  expect(readRejections(join(FIXTURES, "rejections-format-1.json"))).toMatchObject([
    { severity: "major", note: "The total is rounded too", reports: [{ title: ROUNDING.input.title }] },
  ])
})
