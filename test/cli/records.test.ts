import { expect, test } from "bun:test"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { answer, turns, verdict } from "../support/model-server.ts"
import { OVERWRITE, PLAN, story } from "./story.ts"

const RECORDS = ".review-tui/records"
const TRUSTING = ["status", "plan.md", "--trust-records"]

/** The record files of a repository, as a colleague's clone would hold them. */
function recordsOf(repo) {
  const paths = readdirSync(join(repo.root, RECORDS)).map((name) => `${RECORDS}/${name}`)
  return Object.fromEntries(paths.map((path) => [path, repo.read(path)]))
}

async function recordedPass() {
  await using author = await story()
  expect((await author.json(["plan.md"])).status).toBe("passed")
  expect(await author.json(["record"])).toMatchObject({ code: 0, passed: true })
  return recordsOf(author.repo)
}

test("a colleague's pass counts only if records are trusted, and only for the text that passed", async () => {
  const records = await recordedPass()
  expect(JSON.parse(Object.values(records)[0]).pass.reviewers[0].model).toBe("api claude-sonnet-5-6")
  await using colleague = await story({}, records)
  expect((await colleague.json(["status", "plan.md"])).approved).toBe(false)
  expect((await colleague.json(TRUSTING)).approved).toBe(true)
  colleague.repo.write({ "plan.md": `${PLAN}Drop the table.\n` })
  expect((await colleague.json(TRUSTING)).approved).toBe(false)
  expect(colleague.model.calls).toEqual([])
})

test("a later block on this machine wins over a recorded pass, and cannot be recorded as one", async () => {
  const scripts = { structural: turns(answer(OVERWRITE)), verifier: turns(verdict("confirmed")) }
  await using colleague = await story(scripts, await recordedPass())
  expect((await colleague.json(["plan.md"])).status).toBe("blocked")
  expect((await colleague.json(TRUSTING)).approved).toBe(false)
  expect((await colleague.json(["record"])).passed).toBe(false)
})

test("a recorded rejection settles the same finding for a colleague who trusts records", async () => {
  const structural = turns(answer(OVERWRITE))
  await using author = await story({ structural, verifier: turns(verdict("refuted", "Copies are versioned.")) })
  await author.json(["plan.md"])
  expect((await author.json(["record"])).rejections).toBe(1)
  await using colleague = await story({ structural, verifier: turns(verdict("confirmed")) }, recordsOf(author.repo))
  const trusting = await colleague.json(["plan.md", "--trust-records"])
  expect(trusting).toMatchObject({ status: "passed", findings: [{ state: "rejected" }] })
  expect(JSON.stringify(trusting.findings)).toContain("Copies are versioned.")
  expect((await colleague.json(["plan.md"])).status).toBe("blocked")
})

test("a record of format 1 opens, and a damaged or newer one is named", async () => {
  const sample = readFileSync(join(import.meta.dir, "../fixtures/record-format-1.json"), "utf8")
  const path = `${RECORDS}/plan.json`
  await using app = await story({}, { [path]: sample })
  expect((await app.json(TRUSTING)).approved).toBe(true)
  for (const text of ["<<<<<<< HEAD", sample.replace('"format": 1', '"format": 2')]) {
    app.repo.write({ [path]: text })
    expect(await app.run(TRUSTING)).toMatchObject({ code: 2, stderr: expect.stringContaining("plan.json") })
  }
})
