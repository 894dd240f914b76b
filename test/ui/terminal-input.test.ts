import { expect, setDefaultTimeout, test } from "bun:test"
import { latinKey } from "../../src/ui/keys/layouts.ts"
import { answer, finding } from "../support/model-server.ts"
import { LOSS, openReview, SLOW } from "./story.ts"

setDefaultTimeout(40_000)

test("a click selects a finding, and the wheel scrolls the pane under the pointer", async () => {
  const steps = Array.from({ length: 40 }, (_, at) => `Step ${at + 1}.`).join("\n")
  await using app = await openReview({ adversarial: [answer(SLOW, finding({ ...LOSS.input, problem: steps }))] })
  await app.see(/▸ F1/, "F2", "structural ✓")
  app.mouse("click", "Originals cannot")
  await app.see(/▸ F2/, "Step 1.")
  app.mouse("wheel-down", "Step 1.")
  await app.seeNo("Step 1.")
  app.mouse("wheel-up", "▸ F2")
  await app.see(/▸ F1/)
  app.press("q")
  await app.until(app.isRestored)
})

test("ctrl-z gives the shell a usable terminal, and fg redraws at the new size", async () => {
  await using app = await openReview(
    { adversarial: [answer(SLOW)] },
    { shell: 'set -m; "$0" plan.md; echo "at the shell"; read line; fg' },
  )
  await app.see(SLOW.input.title, "structural ✓")
  app.press("ctrl-z")
  await app.see("at the shell")
  await app.until(app.isRestored)
  app.resize(100, 30)
  app.press("enter")
  await app.see(/^╭ Findings.{89}╮$/m, SLOW.input.title)
  app.press("q")
  expect(await app.exitCode()).toBe(1)
})

test("a key on a Cyrillic layout works, and one on an unknown layout says why it does not", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW)] })
  await app.see(SLOW.input.title, "structural ✓")
  app.press("ש")
  await app.see("switch the keyboard layout")
  app.press("ф")
  await app.see("accepted by you")
  app.press("т", "фы", "enter")
  await app.see(/Note +фы/)
})

test("letters map by their place on the keyboard, except where the language places them elsewhere", () => {
  expect(["Ф", "і", "ρ", "ａ", "enter"].map((key) => latinKey(key, "C"))).toEqual(["A", "s", "r", "a", "enter"])
  expect(latinKey("ф", "sr_RS.UTF-8")).toBe("ф")
})
