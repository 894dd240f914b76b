import { expect, test } from "bun:test"
import { readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { readResult } from "../../src/eval/result-cache.ts"
import { answer, reply, verdict } from "../support/model-server.ts"
import { waitFor } from "../support/terminal.ts"
import { evaluation, isFlawed, resultOf, TWICE, totalsOf } from "./support.ts"

const FIXTURE = join(import.meta.dir, "../fixtures/eval-result-format-1.json")
const catching = (call) => (isFlawed(call) ? answer(TWICE) : answer())
const stored = (app, glob) => [...new Bun.Glob(`${app.repo.home}/state/review-tui/eval/${glob}`).scanSync()]

test.each([
  ["SIGKILL", 137],
  ["SIGINT", 130],
])("after %s, no answer is paid for again", async (signal, code) => {
  const hanging = () => reply([new Promise(() => {})])
  await using app = await evaluation({ adversarial: catching, verifier: hanging })
  const first = app.start("--yes", "--parallel", "1")
  const log = () => stored(app, "*/runs/*.jsonl").map((file) => readFileSync(file, "utf8"))[0] ?? ""
  const reviewers = () => app.model.calls.filter(({ role }) => role !== "plain" && role !== "verifier").length
  await waitFor(() => app.model.asked("verifier").length > 0 && log().split('"answered"').length - 1 === reviewers())
  expect((await app.run("--yes")).stderr).toContain("Another review-tui eval")
  first.child.kill(signal)
  expect((await first.done).code).toBe(code)

  const before = app.model.calls.length
  app.model.scripts.verifier = () => verdict("confirmed")
  const report = await app.json()
  expect(report.status).toBe("complete")
  expect(resultOf(report, "pays-twice", "review")).toMatchObject({ caught: ["double-refund"], resumed: true })
  const again = app.model.calls.slice(before).filter(isFlawed)
  expect(again.map(({ role }) => role)).toEqual(["verifier"])
})

test("--max-cost bounds all cases together, and the same command goes on", async () => {
  await using app = await evaluation({ plain: catching })
  const paused = await app.json("--parallel", "1", "--max-cost", "0.000001")
  expect(paused).toMatchObject({ code: 3, status: "paused", compared: [] })
  expect(resultOf(paused, "sound", "plain")).toMatchObject({ status: "stopped", failure: { kind: "spend-limit" } })
  expect(app.model.calls).toHaveLength(1)
  expect(totalsOf(await app.json(), "plain").caught).toBe(1)
  expect(app.model.asked("plain")).toHaveLength(2)
})

test("a result is used again only for the same content and model, and is scored anew", async () => {
  await using app = await evaluation({ plain: catching })
  const paidFor = async (...args) => {
    const before = app.model.asked("plain").length
    expect((await app.json(...args)).status).toBe("complete")
    return app.model.asked("plain").length - before
  }
  expect([await paidFor(), await paidFor()]).toEqual([2, 0])
  app.repo.write({ "cases/pays-twice/answers.toml": "version = 1" })
  expect(resultOf(await app.json(), "pays-twice", "plain").false_blocking).toEqual(["F1"])
  app.repo.write({ "cases/sound/repo/src/greet.ts": "export const changed = true\n" })
  expect(await paidFor()).toBe(1)
  expect([await paidFor("--model", "opus"), await paidFor("--effort", "high"), await paidFor()]).toEqual([2, 2, 0])

  for (const file of stored(app, "*.json")) writeFileSync(file, "{")
  expect(await app.run("--yes")).toMatchObject({ code: 2, stderr: expect.stringContaining("add --fresh") })
  expect(await paidFor("--fresh")).toBe(2)
})

test("format 1 is read, and a later one is refused", async () => {
  expect(readResult(FIXTURE)).toMatchObject({ elapsedMs: 1200, findings: [{ id: "F1", blocking: true }] })
  await using app = await evaluation()
  app.repo.write({ "later.json": '{"format":2}' })
  expect(() => readResult(join(app.repo.root, "later.json"))).toThrow("has format 2")
})
