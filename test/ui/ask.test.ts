import { expect, setDefaultTimeout, test } from "bun:test"
import { summarySoFar } from "../../src/ui/text/thread.ts"
import { answer, fixer, reply, tool } from "../support/model-server.ts"
import { openReview, SLOW, SLOW_FIX } from "./story.ts"

setDefaultTimeout(40_000)

const says = (summary) => reply([tool("finish", { summary })])

test("a follow-up keeps the thread, and only the answer that is made a note reaches another agent", async () => {
  await using app = await openReview(
    {
      adversarial: [answer(SLOW)],
      explainer: [says("The proxy waits 30 seconds."), says("Use the thumbnail queue.")],
      fixer: fixer(SLOW_FIX),
    },
    { size: [80, 24] },
  )
  await app.see(SLOW.input.title, "structural ✓")
  app.press("w", "how long?", "enter")
  await app.see("how long?", "The proxy waits 30")
  app.press("w", "what instead?", "enter")
  await app.see("Use the thumbnail queue.")
  expect(app.model.asked("explainer")[1].text).toMatch(/Large uploads.*how long\?.*30 seconds.*what instead\?/s)
  app.press("W")
  await app.see("now in the note on F1")
  app.press("af")
  await app.see("y apply")
  app.press("y")
  await app.see("Passed")
  expect(app.model.asked("fixer")[0].text).toContain("Use the thumbnail queue.")
  const others = app.model.calls.filter(({ role }) => role !== "explainer")
  expect(others.filter(({ text }) => /how long|30 seconds/.test(text))).toEqual([])
})

test("a failed question can be asked again, and its answer survives a resume", async () => {
  await using app = await openReview(
    { adversarial: [answer(SLOW)], explainer: [reply([], { status: 400 }), says("Second time lucky.")] },
    { shell: '"$0" plan.md; echo "left with $?"; read line; "$0" resume' },
  )
  await app.see(SLOW.input.title, "structural ✓")
  app.press("w", "why?", "enter")
  await app.see("No answer")
  app.press("R")
  await app.see("Second time lucky.")
  app.press("q")
  await app.see("left with 1")
  app.press("enter")
  await app.see("Findings", "Second time lucky.")
  expect(app.model.asked("explainer")).toHaveLength(2)
})

test("an answer shows while it is still being written", async () => {
  const held = Promise.withResolvers()
  const slow = reply([tool("finish", { summary: "It depends on the proxy." }), held.promise])
  await using app = await openReview({ adversarial: [answer(SLOW)], explainer: [slow] })
  await app.see(SLOW.input.title, "structural ✓")
  app.press("w", "why?", "enter")
  await app.see("It depends on the proxy.▌")
  held.resolve(null)
  await app.seeNo("▌")
})

test("an answer is readable wherever its JSON breaks off", () => {
  const summary = 'Line one.\nA "quote", a \\ and \u0007.'
  const json = `{"path":"a.ts"}${JSON.stringify({ summary })}`
  for (let end = 0; end < json.length; end++) expect(summary).toStartWith(summarySoFar(json.slice(0, end)))
  expect(summarySoFar(json)).toBe(summary)
})
