import { expect, setDefaultTimeout, test } from "bun:test"
import { answer, finding, fixer, reply, tool, verdict } from "../support/model-server.ts"
import { LOSS, LOSS_FIX, openReview, PLAN, SLOW, SLOW_FIX } from "./story.ts"

setDefaultTimeout(40_000)

test("reviewers stream side by side, and an approved fix ends in a pass", async () => {
  const held = Promise.withResolvers()
  await using app = await openReview({
    structural: [answer("counting tasks", held.promise)],
    adversarial: [answer("imagining outages", held.promise, SLOW)],
    fixer: fixer(SLOW_FIX),
  })
  await app.see(/counting tasks.*imagining outages/)
  expect(app.received.bells).toBe(0)
  held.resolve(null)
  await app.see("structural ✓", "adversarial ✓", /▸ F1.*Large uploads/, "f verify 1, then fix")
  await app.until(() => app.received.bells === 1)
  app.press("a")
  await app.see("accepted by you", "f fix 1")
  app.press("f")
  await app.see("+ Scale each photo in a background job.")
  app.press("enter")
  await app.seeNo("Approve the fix")
  expect(app.repo.read("plan.md")).toBe(PLAN)
  app.press("y")
  await app.see("Passed", "Fixed 1")
  app.press("q")
  expect(await app.exitCode()).toBe(0)
  expect(app.repo.read("plan.md")).toContain("in a background job")
  await app.until(app.isRestored)
})

test("a finding that the verifier refutes is not fixed", async () => {
  const scripts = { adversarial: [answer(SLOW)], verifier: [verdict("refuted", "Uploads are capped.")] }
  await using app = await openReview(scripts, { size: [80, 24] })
  await app.see(/F1.*uncertain/)
  app.press("v")
  await app.see("rejected by verifier", "Uploads are capped.")
  app.press("f")
  await app.see("Passed")
  expect(app.repo.read("plan.md")).toBe(PLAN)
})

test("an unticked edit is left out, and a note goes back to the fixer", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW, LOSS)], fixer: fixer(SLOW_FIX, LOSS_FIX) })
  await app.see("2 to decide", "structural ✓")
  app.press("Af")
  await app.see("y apply 2 edits")
  app.press("n", "shorter please", "enter")
  await app.until(() => app.model.asked("fixer").at(-1)?.text.includes("shorter please"))
  await app.see("y apply 2 edits")
  app.press("space")
  await app.see("y apply 1 edit", "left out")
  app.press("y")
  await app.see("round 2/5", /▸ F1.*Large uploads.*accepted/, "blocking 2 → 1")
  expect(app.repo.read("plan.md")).toBe(PLAN.replace("Delete", "Archive"))
})

test("from the pause the user can go to the table and change their mind", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW)] }, { args: ["plan.md", "--max-rounds", "1"] })
  await app.see(/F1.*uncertain/, "structural ✓")
  app.press("af")
  await app.see("Paused", "Still blocking 1", "Recommendation", "Next round")
  app.press("r")
  await app.see("esc shows the table")
  app.press("esc")
  await app.see("Findings 1/1")
  app.press("r")
  await app.see(/rejected by you|Passed/)
  expect(app.model.asked("fixer")).toEqual([])
})

test("a question is answered with y, never with enter", async () => {
  const question = tool("ask_user", { question: "Where should scaling run?", options: ["In a queue", "At the edge"] })
  await using app = await openReview({ adversarial: [answer(SLOW)], fixer: [answer(question)] })
  await app.see(/F1.*uncertain/, "structural ✓")
  app.press("af")
  await app.see("Where should scaling run?")
  app.press("enter", "j")
  await app.see(/▸ 2 +At the edge/)
  app.press("y")
  await app.until(() => app.model.asked("fixer")[1]?.text.includes("At the edge"))
})

test("a failed reviewer says why, and R tries it again", async () => {
  await using app = await openReview({ adversarial: [reply([], { status: 401 })] })
  await app.see("adversarial ✗ failed", "R retry", "The review is incomplete")
  app.press("R")
  await app.see("Passed")
})

test("rejecting an unfinished reviewer's finding gives no pass until R has asked it again", async () => {
  await using app = await openReview({
    adversarial: [reply([SLOW, tool("finish", { summary: "I ran out of turns." })])],
  })
  await app.see(/▸ F1.*Large uploads/, "structural ✓")
  app.press("r")
  await app.see("rejected")
  app.press("f")
  await app.see("adversarial ✗ failed", "R retry")
  app.press("R")
  await app.see("Passed")
})

test("a later round opens on what is still to be decided", async () => {
  const aside = finding({ severity: "minor", title: "The heading is vague", line: 6, quote: "Tidy up" })
  await using app = await openReview({ adversarial: [answer(SLOW, aside), answer(LOSS)], fixer: fixer(SLOW_FIX) })
  await app.see(/▸ F1.*Large uploads/, "structural ✓")
  app.press("af")
  await app.see("y apply")
  app.press("y")
  await app.see("round 2/5", "Findings 1/2", /▸ F3.*Originals/)
  app.press("[")
  await app.see(/Large uploads.*fixed/)
})

test("without a model the user can still add a finding, and nothing passes", async () => {
  await using app = await openReview(null)
  await app.see("ANTHROPIC_API_KEY", "Unreviewed")
  app.press("+", "7: 元の写真が消える", "enter")
  await app.see(/MAJOR +元の写真が消える.*:7/, "structural not run")
  app.press("q")
  expect(await app.exitCode()).toBe(1)
})

test("closing triage early says what the run waits for, and the fix opens unzoomed", async () => {
  const held = Promise.withResolvers()
  const scripts = { structural: [answer(held.promise)], adversarial: [answer(SLOW)], fixer: fixer(SLOW_FIX) }
  await using app = await openReview(scripts, { size: [80, 24] })
  await app.see(/F1.*uncertain/)
  app.press("af")
  await app.see("Triage is closed")
  expect(app.screen()).not.toContain("f fix 1")
  app.press("enter")
  await app.seeNo("Findings 1/1")
  held.resolve(null)
  await app.see("Approve the fix 1/1")
})

test("after an edit by hand, closing triage offers a new review", async () => {
  const env = { EDITOR: `sh -c 'echo More. >> "$2"' editor` }
  await using app = await openReview({ adversarial: [answer(SLOW)] }, { env })
  await app.see(/F1.*uncertain/, "structural ✓")
  app.press("de")
  await app.see("f review again")
})

test("the pause at the spend limit names the limit that going on sets", async () => {
  const scripts = { adversarial: [answer(SLOW)], fixer: fixer(SLOW_FIX) }
  await using app = await openReview(scripts, {
    args: ["plan.md", "--max-cost", "0.001", "--reviewers", "adversarial"],
  })
  await app.see(/F1.*uncertain/)
  app.press("af")
  await app.see("c continue up to $2.00")
  app.press("c")
  await app.see("y apply")
  app.press("i")
  await app.see("of at most $2.00")
})
