import { expect, test } from "bun:test"
import { chmodSync, lstatSync, renameSync, statSync, symlinkSync } from "node:fs"
import { join } from "node:path"
import { promptOf } from "../../../src/engine/rules/next-steps.ts"
import { undoRun } from "../../../src/engine/runtime/undo.ts"
import { roundCounts, trendOf } from "../../../src/engine/state/trend.ts"
import { planStatus } from "../../../src/engine/storage/status.ts"
import {
  CLEANUP,
  CLEANUP_FIX,
  like,
  openEngine,
  PLAN,
  QUEUE,
  QUEUE_FIX,
  ROUNDING,
  ROUNDING_FIX,
  rowOf,
  until,
} from "../../support/engine.ts"
import { answer, fixer, reply, tool, turns, verdict } from "../../support/model-server.ts"

const fixAll = fixer(ROUNDING_FIX, QUEUE_FIX, CLEANUP_FIX)
const FIX = { fix: true }

test("a sound plan passes after one gate, and its status follows the text", async () => {
  await using engine = await openEngine()
  expect((await engine.review()).status).toBe("passed")
  expect(engine.model.calls.map((call) => call.role).sort()).toEqual(["adversarial", "gate", "structural"])
  expect((await planStatus(engine.store, engine.target)).approved).toBe(true)
  engine.repo.write({ "plan.md": `${PLAN}More.\n` })
  expect(await planStatus(engine.store, engine.target)).toMatchObject({ approved: false })
})

test("plan.md means the plan under review, where the repository has no such file", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], fixer: fixAll })
  renameSync(join(engine.repo.root, "plan.md"), join(engine.repo.home, "quiet-otter.md"))
  const path = join(engine.repo.home, "quiet-otter.md")
  const run = await engine.review(FIX, { target: { ...engine.target, path } })
  expect([run.status, rowOf(run, QUEUE).lead]).toMatchObject(["passed", { path, quoteStanding: "holds" }])
})

test("a later block on the same text takes a pass back", async () => {
  await using engine = await openEngine({ structural: [answer(), answer(QUEUE)] })
  await engine.review()
  expect((await engine.review()).status).toBe("blocked")
  expect((await planStatus(engine.store, engine.target)).approved).toBe(false)
})

test("each role sees only what it may", async () => {
  await using engine = await openEngine({ adversarial: [answer(QUEUE)], fixer: fixAll })
  expect((await engine.review(FIX)).status).toBe("passed")
  const { asked } = engine.model
  for (const call of [asked("structural")[1], asked("adversarial")[1], asked("fix-review")[0]]) {
    expect(call.text).not.toContain(QUEUE.input.title)
  }
  expect(asked("fix-review")[0].text).toContain("+Keep unsent mail in the outbox table.")
  expect(asked("verifier")[0].text).not.toContain("adversarial")
  expect(asked("gate")[0].text).toContain(QUEUE.input.title)
})

test("an accepted finding stays open until an edit addresses it", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE, CLEANUP)], fixer: fixer(QUEUE_FIX) })
  const run = await engine.review(FIX)
  expect([run.status, run.reason]).toEqual(["paused", "The fixer changed nothing, and said: Done."])
  expect(rowOf(run, CLEANUP).decision.state).toBe("accepted")
  engine.model.scripts.fixer = fixAll
  expect((await engine.resume(FIX)).status).toBe("passed")
})

test("a finding that returns after its fix reopens its row, marked as lying in the fix", async () => {
  const again = like(QUEUE, { quote: "Keep unsent mail" })
  await using engine = await openEngine({ structural: [answer(QUEUE), answer(again)], fixer: fixAll })
  const run = await engine.review({ ...FIX, maxRounds: 2 })
  expect(run.findings).toMatchObject([{ returned: true, decision: { state: "accepted" }, lead: { inLastFix: true } }])
  expect(roundCounts(run).map(({ major }) => major)).toEqual([1, 1])
})

test("a rejected finding comes back only with a higher severity", async () => {
  await using engine = await openEngine({
    structural: [answer(ROUNDING, QUEUE), answer(like(ROUNDING, { severity: "blocker" }))],
    verifier: (call) =>
      verdict(
        call.text.includes("severity: major") && call.text.includes(ROUNDING.input.title) ? "harmless" : "confirmed",
      ),
    fixer: fixAll,
  })
  const run = await engine.review(FIX)
  expect(rowOf(run, ROUNDING)).toMatchObject({ severity: "blocker", decision: { state: "fixed" } })
})

test("what the verifier cannot decide blocks, after the rest is fixed", async () => {
  await using engine = await openEngine({
    structural: [answer(ROUNDING, QUEUE)],
    verifier: (call) => verdict(call.text.includes(ROUNDING.input.title) ? "unverifiable" : "confirmed"),
    fixer: fixAll,
  })
  expect((await engine.review(FIX)).status).toBe("blocked")
  expect(engine.plan()).toBe(PLAN.replace(QUEUE_FIX[1], QUEUE_FIX[2]))
  expect(engine.model.asked("gate")).toEqual([])
})

test("the verifier starts while a slow reviewer still reads", async () => {
  const verifying = Promise.withResolvers()
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    adversarial: [answer(verifying.promise)],
    verifier: [answer(verifying.resolve, ...verdict("refuted").blocks.slice(0, 1))],
  })
  expect((await engine.review()).status).toBe("passed")
})

test("a failed reviewer is an error even beside a blocking finding, and only it is asked again", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], adversarial: [reply([], { status: 401 })] })
  expect((await engine.review()).status).toBe("error")
  expect((await engine.resume()).status).toBe("blocked")
  expect(engine.model.asked("structural")).toHaveLength(1)
})

test.each([
  ["passed", [], undefined],
  ["paused", [QUEUE, CLEANUP], "diverging"],
])("when a fix names missing files, the run is %s, by what the reviewers find", async (status, found, trend) => {
  const [, old, replacement] = ROUNDING_FIX
  const added = " Modify `src/ledger.ts` and `src/audit.ts`."
  const mend = [like(ROUNDING, { title: "src/ledger.ts does not exist" }), added, ""] as const
  await using engine = await openEngine({
    structural: [answer(ROUNDING), answer(...found), answer()],
    verifier: () => verdict("confirmed"),
    fixer: fixer([ROUNDING, old, replacement + added], mend),
  })
  const ended = await engine.review(FIX)
  expect(roundCounts(ended)[1].blocking).toBe(2 + found.length)
  expect(ended.status).toBe(status)
  expect(trendOf({ ...ended, rounds: ended.rounds.slice(0, 2) })).toBe(trend)
})

test("a rise in blocking findings pauses before fixing, and a resume goes on", async () => {
  await using engine = await openEngine({ structural: [answer(ROUNDING), answer(QUEUE, CLEANUP)], fixer: fixAll })
  expect((await engine.review(FIX)).reason).toContain("diverging")
  expect(engine.model.asked("fixer")).toHaveLength(1)
  expect((await engine.resume(FIX)).status).toBe("passed")
})

test("a plan that fixes have bloated pauses on reviewed text", async () => {
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    fixer: fixer([QUEUE, "in an array", `in a table. ${"It is indexed. ".repeat(200)}`]),
  })
  const run = await engine.review(FIX)
  expect([run.status, run.rounds.length]).toEqual(["paused", 2])
  expect(run.reason).toContain("grown")
  expect((await engine.resume(FIX)).status).toBe("passed")
})

test("the round limit holds until it is raised", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], fixer: fixAll })
  expect((await engine.review({ ...FIX, maxRounds: 1 })).status).toBe("paused")
  expect((await engine.resume(FIX)).status).toBe("paused")
  expect(engine.plan()).toBe(PLAN)
  expect((await engine.resume({ ...FIX, maxRounds: 2 })).status).toBe("passed")
})

test("the spend limit stops further calls, and a higher one repeats none", async () => {
  await using engine = await openEngine({ structural: [{ ...answer(), outputTokens: 100_000 }] })
  expect((await engine.review({ maxCost: 0.5, reviewers: ["structural"] })).reason).toContain("spend limit")
  expect((await engine.resume({ maxCost: 5 })).status).toBe("passed")
  expect(engine.model.calls.map((call) => call.role)).toEqual(["structural", "gate"])
})

test("text that changes during the review does not pass until it is reviewed again", async () => {
  await using engine = await openEngine()
  engine.model.scripts.gate = [answer(() => engine.repo.write({ "plan.md": `${PLAN}\nAlso drop the database.\n` }))]
  expect(await engine.review()).toMatchObject({ status: "paused", reason: expect.stringContaining("changed") })
  expect((await engine.resume()).status).toBe("passed")
  expect(engine.model.asked("structural")[1].text).toContain("drop the database")
})

test("the user's text wins over a fix that was being written", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)] })
  const mine = PLAN.replace("in an array", "in Redis")
  engine.model.scripts.fixer = (call) => {
    engine.repo.write({ "plan.md": mine })
    return fixAll(call)
  }
  const run = await engine.review(FIX)
  expect([run.status, engine.plan()]).toEqual(["passed", mine])
  expect(rowOf(run, QUEUE).decision).toMatchObject({ state: "fixed", by: "user" })
})

test("a plan that vanishes is an error that a resume gets over", async () => {
  await using engine = await openEngine()
  const [here, away] = ["plan.md", "away.md"].map((name) => join(engine.repo.root, name))
  engine.model.scripts.gate = [answer(() => renameSync(here, away))]
  expect(await engine.review()).toMatchObject({ status: "error", reason: expect.stringContaining("plan.md") })
  renameSync(away, here)
  expect((await engine.resume()).status).toBe("passed")
})

test("a bad anchor goes back once, and a fixer cannot touch other files or gut the plan", async () => {
  const long = `${PLAN}\n${"A line of background that the plan needs.\n".repeat(100)}`
  const edit = (path, old, replacement) => tool("propose_edit", { finding: "F1", path, old, new: replacement })
  await using engine = await openEngine(
    {
      structural: [answer(QUEUE)],
      fixer: turns(
        answer(edit("plan.md", "### Task", "x"), edit("src/invoice.ts", "100", "1"), edit("plan.md", long, "Short.")),
        answer(edit("plan.md", "in an array", "in a table")),
      ),
    },
    { "plan.md": long },
  )
  expect((await engine.review(FIX)).status).toBe("passed")
  const { results } = engine.model.calls.find((call) => call.role === "fixer" && call.turn === 1)
  expect(results).toMatch(/occurs 3 times[\s\S]*not part of the plan[\s\S]*delete most/)
  expect(engine.repo.git("status", "--porcelain")).toBe(" M plan.md\n")
})

test("an edit keeps a symlink and the file's mode, and undo takes it back once", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], fixer: fixAll })
  const [link, file] = ["plan.md", "real.md"].map((name) => join(engine.repo.root, name))
  renameSync(link, file)
  symlinkSync("real.md", link)
  chmodSync(file, 0o640)
  await engine.review(FIX)
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640])
  expect(engine.plan()).toContain("outbox")
  await undoRun(engine.store, undefined, { keepMyEdits: false })
  expect(engine.plan()).toBe(PLAN)
  expect((await planStatus(engine.store, engine.target)).approved).toBe(false)
  await expect(undoRun(engine.store, undefined, { keepMyEdits: false })).rejects.toThrow("no edits")
})

test("undo never overwrites what the user wrote afterwards", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], fixer: fixAll })
  await engine.review(FIX)
  const mine = engine.plan().replace("# Send statements", "# Send bills")
  engine.repo.write({ "plan.md": mine })
  await expect(undoRun(engine.store, undefined, { keepMyEdits: false })).rejects.toThrow("plan.md changed")
  expect(engine.plan()).toBe(mine)
  await undoRun(engine.store, undefined, { keepMyEdits: true })
  expect(engine.plan()).toBe(PLAN.replace("# Send statements", "# Send bills"))
})

test("what would fail later is refused before any request", async () => {
  await using engine = await openEngine({}, { "long.md": "Some words of a plan.\n".repeat(50_000) })
  await expect(engine.start({ reviewers: ["nobody"] })).rejects.toThrow('no reviewer "nobody"')
  const long = { target: { ...engine.target, path: "long.md" } }
  await expect(engine.start({ model: "claude-haiku-4-5" }, long)).rejects.toThrow("long.md is too long")
  await engine.start(FIX)
  await expect(engine.start(FIX)).rejects.toThrow("Another run is editing plan.md")
  await expect(engine.reopen()).rejects.toThrow("is open in another")
  chmodSync(join(engine.repo.root, "plan.md"), 0o444)
  await expect(engine.start(FIX)).rejects.toThrow("plan.md cannot be written")
  expect(engine.model.calls).toEqual([])
})

test("a custom reviewer joins the workflow's own", async () => {
  await using engine = await openEngine({}, { ".review-tui/reviewers/tax.md": "Check the VAT rules.\n" })
  await engine.review()
  expect(engine.model.asked("tax")[0].text).toContain("Check the VAT rules.")
  expect(engine.model.asked("structural")).toHaveLength(1)
})

test("without a model nothing passes, and a resume with one reviews", async () => {
  await using engine = await openEngine()
  expect((await engine.review({ noModel: true })).status).toBe("unreviewed")
  expect((await engine.resume()).status).toBe("passed")
})

test("half of a move is never written", async () => {
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    fixer: fixer([QUEUE, "Keep unsent mail in an array.", ""], [QUEUE, "no such anchor", "Keep unsent mail."]),
  })
  expect([(await engine.review(FIX)).status, engine.plan()]).toEqual(["paused", PLAN])
})

test("many small deletions cannot gut the plan either", async () => {
  const parts = Array.from({ length: 8 }, (_, n) => `Part ${n}. ${"Background. ".repeat(100)}\n`)
  const long = PLAN + parts.join("")
  await using engine = await openEngine(
    { structural: [answer(QUEUE)], fixer: fixer(...parts.map((part) => [QUEUE, part, ""])) },
    { "plan.md": long },
  )
  expect([(await engine.review(FIX)).status, engine.plan()]).toEqual(["paused", long])
})

test("a refutation on invented evidence rejects nothing", async () => {
  const evidence = [{ kind: "file", source: "src/outbox.ts", quote: "persist()" }]
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    verifier: [answer(tool("report_verdict", { verdict: "refuted", reason: "It is stored.", evidence }))],
  })
  expect((await engine.review()).status).toBe("blocked")
})

test("agreement counts the same when the second reviewer is slower than the verifier", async () => {
  const refuted = Promise.withResolvers()
  await using engine = await openEngine({
    structural: [answer(QUEUE)],
    adversarial: [answer(refuted.promise, QUEUE)],
    verifier: [verdict("refuted")],
  })
  const session = await engine.start()
  await until(session, (run) => run.findings[0]?.decision.state === "rejected")
  refuted.resolve()
  expect((await session.settled()).findings[0].decision.reason).toBe("2 reviewers agree")
})

test("the one gate is spent on the text that passes", async () => {
  await using engine = await openEngine()
  engine.model.scripts.structural = [answer(() => engine.repo.write({ "plan.md": `${PLAN}A late line.\n` }))]
  await engine.review(FIX)
  expect(engine.model.asked("gate").map(({ text }) => text.includes("A late line"))).toEqual([true])
})

test("an old pass does not vouch for text that a newer run had to fix", async () => {
  await using engine = await openEngine({ structural: [answer(), answer(QUEUE)], fixer: fixAll })
  await engine.review()
  await engine.review(FIX)
  engine.repo.write({ "plan.md": PLAN })
  expect((await planStatus(engine.store, engine.target)).approved).toBe(false)
})

test("a run without --fix says so when it is viewed, and does not blame the model", async () => {
  await using engine = await openEngine({ structural: [answer(QUEUE)], adversarial: [answer(QUEUE)] })
  expect(promptOf(await engine.review())?.stalled).toContain("without --fix")
})
