import { expect, test } from "bun:test"
import { copyFileSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { sha256 } from "../../../src/engine/base/text/hash.ts"
import { readDeclines, savePlanAnswer } from "../../../src/engine/storage/declines.ts"
import { listRuns, readIndex } from "../../../src/engine/storage/run-index.ts"
import { findRun } from "../../../src/engine/storage/runs.ts"
import { planStatus } from "../../../src/engine/storage/status.ts"
import { makePrivateDir } from "../../../src/engine/storage/store.ts"
import { openEngine, PLAN, QUEUE } from "../../support/engine.ts"
import { answer } from "../../support/model-server.ts"

const SPECS = { "a.md": "# Spec\nMail is sent.\n", "b.md": "# Spec\nMail is signed.\n" }
const PASS_THEN_BLOCK = { structural: [answer(), answer(QUEUE)] }
const fixture = (name) => join(import.meta.dir, "../../fixtures", name)
const indexOf = (engine) => join(engine.store.dir, "run-index.jsonl")
const statusOf = (engine, ref = {}) => planStatus(engine.store, { ...engine.target, ...ref })
const isApproved = async (engine, ref = {}) => (await statusOf(engine, ref)).approved
const on = (engine, ref) => ({ target: { ...engine.target, ...ref } })

function rewriteLog(engine, id, change) {
  const { file } = findRun(engine.store, id)
  const { atime, mtime } = statSync(file)
  writeFileSync(file, change(readFileSync(file, "utf8")))
  utimesSync(file, atime, mtime)
}

async function untilIndexed(engine) {
  while (listRuns(engine.store).length > readIndex(indexOf(engine)).size) await Bun.sleep(10)
}

test("a pass holds only under the spec that was reviewed, and a resume reviews a changed spec", async () => {
  await using engine = await openEngine({}, SPECS)
  await engine.review({}, on(engine, { spec: "a.md" }))
  expect([await isApproved(engine), await isApproved(engine, { spec: "a.md" })]).toEqual([true, true])
  expect((await statusOf(engine, { spec: "b.md" })).reason).toBe("It has not been reviewed against b.md")
  engine.repo.write({ "a.md": `${SPECS["a.md"]}And archived.\n` })
  expect(await statusOf(engine)).toMatchObject({ approved: false, reason: expect.stringContaining("Its spec, a.md") })
  expect((await engine.resume()).rounds).toHaveLength(2)
  expect(await isApproved(engine)).toBe(true)
  engine.repo.write(SPECS)
  expect(await isApproved(engine)).toBe(true)
})

test.each(["tasks.md", "data-model.md", "contracts/mail.md"])(
  "a pass of a feature falls when its %s changes",
  async (name) => {
    const files = { "specs/mail/plan.md": PLAN, [`specs/mail/${name}`]: "# Notes\n" }
    await using engine = await openEngine({}, files)
    const ref = { path: "specs/mail/plan.md" }
    await engine.review({}, on(engine, ref))
    engine.repo.write({ [`specs/mail/${name}`]: "# Other notes\n" })
    expect(await statusOf(engine, ref)).toMatchObject({
      approved: false,
      reason: expect.stringContaining("has changed"),
    })
    engine.repo.write(files)
    expect(await isApproved(engine, ref)).toBe(true)
  },
)

test("a pass without a spec does not hold once there is one", async () => {
  await using engine = await openEngine({}, SPECS)
  await engine.review()
  expect(await isApproved(engine, { spec: "a.md" })).toBe(false)
})

test("a pass in a log without the spec's hash holds until the spec is written again", async () => {
  await using engine = await openEngine({}, SPECS)
  const { id } = await engine.review({}, on(engine, { spec: "a.md" }))
  rewriteLog(engine, id, (log) => log.replaceAll(/,"specSha256":"\w+"/g, ""))
  expect(await isApproved(engine)).toBe(true)
  engine.repo.write({ "a.md": SPECS["b.md"] })
  expect(await isApproved(engine)).toBe(false)
})

test.each([
  ["link.md", "plan.md"],
  ["plan.md", "link.md"],
])("a pass of %s falls to a later block of %s, which is the same file", async (passed, blocked) => {
  await using engine = await openEngine(PASS_THEN_BLOCK)
  symlinkSync("plan.md", join(engine.repo.root, "link.md"))
  await engine.review({}, on(engine, { path: passed }))
  expect(await isApproved(engine, { path: passed })).toBe(true)
  await engine.review({}, on(engine, { path: blocked }))
  expect(await isApproved(engine, { path: passed })).toBe(false)
})

test("a pass returns with its text, whatever a resume made of another text", async () => {
  await using engine = await openEngine(PASS_THEN_BLOCK)
  await engine.review()
  engine.repo.write({ "plan.md": `${PLAN}More.\n` })
  expect((await engine.resume()).status).toBe("blocked")
  expect(await isApproved(engine)).toBe(false)
  engine.repo.write({ "plan.md": PLAN })
  expect(await isApproved(engine)).toBe(true)
})

test("resuming an old pass does not lift a newer block", async () => {
  await using engine = await openEngine(PASS_THEN_BLOCK)
  const { id } = await engine.review()
  await engine.review()
  expect((await engine.resume({}, id)).status).toBe("passed")
  expect(await isApproved(engine)).toBe(false)
})

test.each([
  ["damaged", (log) => log.replace('"type":"merged"', '"type":"mangle"')],
  ["of a newer format", (log) => log.replace('{"format":1}', '{"format":2}')],
  ["cut short", (log) => log.slice(0, log.indexOf('"type":"answered"'))],
  ["empty", () => ""],
])("an indexed run that is then %s stops older passes, but not newer ones", async (_, damage) => {
  await using engine = await openEngine({ structural: [answer(), answer(QUEUE), answer()] })
  await engine.review()
  const { id } = await engine.review()
  await untilIndexed(engine)
  rewriteLog(engine, id, damage)
  expect(await statusOf(engine)).toMatchObject({ approved: false, reason: expect.stringContaining(id) })
  await engine.review()
  expect(await isApproved(engine)).toBe(true)
})

test("a damaged run of another plan takes no pass away", async () => {
  await using engine = await openEngine({}, { "other.md": PLAN })
  await engine.review()
  const { id } = await engine.review({}, on(engine, { path: "other.md" }))
  rewriteLog(engine, id, (log) => `${log}damage\n`)
  expect(await isApproved(engine)).toBe(true)
})

test("an index that claims a pass approves nothing, even with the right checksum", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)] })
  await engine.review()
  await untilIndexed(engine)
  const [header, body] = readFileSync(indexOf(engine), "utf8").split("\n")
  const wrong = body.replaceAll('"approved":false', '"approved":true')
  writeFileSync(indexOf(engine), `${header}\n${wrong}\n`)
  expect(readIndex(indexOf(engine)).size).toBe(0)
  writeFileSync(indexOf(engine), `${header.replace(sha256(body), sha256(wrong))}\n${wrong}\n`)
  expect(readIndex(indexOf(engine)).size).toBe(1)
  expect(await isApproved(engine)).toBe(false)
})

test("the user's no stands until they say yes or review the plan themselves", async () => {
  await using engine = await openEngine()
  const { documents } = (await engine.review()).current
  savePlanAnswer(engine.store, documents, { accepted: false, note: "Not by mail" })
  await engine.review({ readOnly: { kind: "author-fixes" } })
  expect(await statusOf(engine)).toMatchObject({ approved: false, reason: "You declined it in the inbox: Not by mail" })
  savePlanAnswer(engine.store, documents, { accepted: true, note: "" })
  expect(await isApproved(engine)).toBe(true)
  savePlanAnswer(engine.store, documents, { accepted: false, note: "" })
  await engine.review()
  expect(await isApproved(engine)).toBe(true)
})

test("the declined plans and the run index of format 1 open", async () => {
  await using engine = await openEngine()
  copyFileSync(fixture("declined-format-1.json"), join(makePrivateDir(engine.store.dir), "declined.json"))
  expect(readDeclines(engine.store)).toMatchObject([{ note: "Not by mail" }])
  const index = fixture("run-index-format-1.jsonl")
  const { release } = JSON.parse(readFileSync(index, "utf8").split("\n")[0])
  expect([...readIndex(index, release).values()]).toMatchObject([{ paths: ["plan.md"] }])
  expect(readIndex(index, "another release").size).toBe(0)
})
