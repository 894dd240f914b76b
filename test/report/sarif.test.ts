import { expect, test } from "bun:test"
import schema from "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
import Ajv from "ajv"
import draft4 from "ajv/lib/refs/json-schema-draft-04.json"
import { OVERWRITE, SILENT, story } from "../cli/story.ts"
import { answer, finding, reply, verdict } from "../support/model-server.ts"

const validate = new Ajv({ format: "full", schemaId: "auto" }).addMetaSchema(draft4).compile(schema)

async function sarif(it, args, options = undefined) {
  const { code, stdout } = await it.run([...args, "--format", "sarif"], options)
  const log = JSON.parse(stdout)
  expect(validate(log) ? null : validate.errors).toBeNull()
  return { code, ...log.runs[0] }
}

const placeOf = ({ locations: [{ physicalLocation: at }] }) => `${at.artifactLocation.uri}:${at.region.startLine}`

test("the validator refuses what is not SARIF", () => {
  expect(validate({ version: "2.1.0", runs: [{ tool: {} }] })).toBe(false)
})

test("a diff's open findings are results, whatever their names and words", async () => {
  const path = "src/a b#ü[1].ts"
  const findings = [
    finding({ title: "Reads items[0] of {0}", path, quote: "items[0]" }),
    finding({ severity: "minor", title: "No [changelog](1) entry", path: "", line: null }),
    finding({ severity: "nit", title: "A dull name", path }),
  ]
  await using it = await story({ logic: () => answer(...findings), verifier: () => verdict("confirmed") })
  it.repo.write({ [path]: "\nuse(items[0])\n", "yarn.lock": "x\n" })
  const { code, results, invocations } = await sarif(it, ["diff"])
  expect([code, ...results.map((result) => `${result.ruleId} ${result.level} ${placeOf(result)}`)]).toEqual([
    1,
    "logic error src/a%20b%23%C3%BC%5B1%5D.ts:2",
    "logic warning src/a%20b%23%C3%BC%5B1%5D.ts:1",
  ])
  expect(results[0].message.text).toStartWith("Reads items[0] of {{0}}")
  expect(results[1].message.text).toStartWith("No \\[changelog\\](1) entry")
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe("yarn.lock was not reviewed: lock file")

  it.repo.write({ [path]: "\n\n\nuse(items[0])\n" })
  expect((await sarif(it, ["diff"])).results[0].partialFingerprints).toEqual(results[0].partialFingerprints)
})

test("a plan's rejected findings are left out, and a stored run reports the same", async () => {
  const verifier = ({ text }) => verdict(text.includes(SILENT.input.title) ? "refuted" : "confirmed")
  await using it = await story({ structural: [answer(OVERWRITE, SILENT)], verifier })
  const { results } = await sarif(it, ["plan.md"])
  expect(results.map(placeOf)).toEqual(["plan.md:4"])
  expect((await sarif(it, ["report"])).results).toEqual(results)
})

test("check names its rule, also for a plan outside the repository", async () => {
  await using it = await story()
  expect(await sarif(it, ["check", "plan.md"])).toMatchObject({ code: 0, results: [] })
  const stdin = "# Plan\n\n### Task 1: Edit\nModify `src/bakcup.ts` to log.\n"
  const { results, tool } = await sarif(it, ["check", "-"], { stdin })
  expect([results[0].ruleId, tool.driver.rules[0].id]).toEqual(["missing-path", "missing-path"])
  expect(placeOf(results[0])).toMatch(/^file:\/\/\/.*:4$/)
})

test("a review that failed is not a successful run with no results", async () => {
  await using it = await story({ logic: [reply(["Fine."], { stop: "end_turn" })] })
  it.repo.write({ "a.ts": "a\n" })
  expect(await sarif(it, ["diff"])).toMatchObject({ code: 4, invocations: [{ executionSuccessful: false }] })
  expect((await it.run(["runs", "--format", "sarif"])).code).toBe(2)
})
