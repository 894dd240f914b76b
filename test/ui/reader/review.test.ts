import { expect, setDefaultTimeout, test } from "bun:test"
import { answer, finding, fixer, reply, tool } from "../../support/model-server.ts"
import { LOSS, openReview, PLAN, SLOW, SLOW_FIX } from "../story.ts"

setDefaultTimeout(40_000)

const NOT_REVIEWED = /not reviewed|unreviewed/i

test("a comment on a selection is stored at once, can be edited, and is fixed like any finding", async () => {
  const comment = finding({ title: "Keep them" })
  await using app = await openReview(
    { fixer: fixer([comment, "Delete the original", "Archive the original"]) },
    { size: [80, 24], shell: '"$0" plan.md; echo "left with $?"; read line; "$0" resume' },
  )
  await app.see("Passed")
  app.press("p/tidy up", "enter", "vjc", "Keep them", "ctrl-j", "for a", "enter")
  await app.see("your comment")
  app.press("c", " year", "tab", "\x1b[Z", "enter", "q")
  await app.see("left with 1")
  app.press("enter")
  await app.see("Findings", "Keep them")
  app.press("f")
  await app.see("y apply")
  expect(app.model.asked("fixer")[0].text).toMatch(/Tidy up\s+Delete the original afterwards.*Keep them\s+for a year/s)
  app.press("y")
  await app.see("Passed")
  app.press("pD")
  await app.see("changes since the start", "- Delete the original", "+ Archive the original")
})

test("a deletion and a replacement are made to the letter, with no model", async () => {
  await using app = await openReview(null)
  await app.see(NOT_REVIEWED)
  app.press("p:4", "enter", "s", "ctrl-w", "queue.", "enter", ":6", "enter", "vjd", "enter")
  await app.see("Replace with", "Delete this")
  app.press("pf")
  await app.see("y apply 2")
  app.press("y")
  await app.until(() => app.repo.read("plan.md") !== PLAN)
  expect(app.repo.read("plan.md")).toBe(PLAN.replace("request.", "queue.").replace(/### Task 2.*/s, ""))
})

test("a comment is written in the editor, removed, and brought back", async () => {
  const files = { "editor.sh": 'printf "From the editor\\nsecond line\\n" > "$2"' }
  await using app = await openReview(null, { files, env: { EDITOR: "sh editor.sh" } })
  await app.see(NOT_REVIEWED)
  app.press("pC")
  await app.see("second line", "enter save")
  app.press("enter", "d")
  await app.see("Removed F")
  await app.seeNo("From the editor")
  app.press("u")
  await app.see("your comment", "From the editor")
})

test("removing a comment keeps the reviewer's report that was merged into it", async () => {
  const held = Promise.withResolvers()
  await using app = await openReview({ adversarial: [answer(held.promise, LOSS)] })
  await app.see("structural ✓")
  app.press("p:7", "enter", "c", LOSS.input.title, "ctrl-j", LOSS.input.problem, "enter")
  await app.see("your comment")
  held.resolve(null)
  app.press("p")
  await app.see("adversarial ✓", "Findings 1/1")
  app.press("pd")
  await app.see("Removed F1", /F2 MAJOR Originals cannot be recovered/)
})

test("a comment made while a fix waits for approval blocks the next round", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW)], fixer: fixer(SLOW_FIX) })
  await app.see(SLOW.input.title, "structural ✓")
  app.press("af")
  await app.see("y apply")
  app.press("p:7", "enter", "cNot so fast", "enter", "py")
  await app.see("round 2", "Not so fast", "f fix 1")
})

test("a finding's evidence opens at the cited line, and a passage can be asked about", async () => {
  const source = Array.from({ length: 200 }, (_, at) => `export const limit${at + 1} = ${at}\n`).join("")
  const evidence = [{ kind: "file", source: "limits.ts", quote: "limit150 = 149" }]
  await using app = await openReview(
    {
      adversarial: [answer(finding({ ...SLOW.input, evidence }))],
      explainer: [reply([tool("finish", { summary: "Storage costs money." })])],
    },
    { files: { "limits.ts": source } },
  )
  await app.see(SLOW.input.title)
  app.press("p]E")
  await app.see("Evidence for F1", /▸150 ┃ export const limit150/)
  app.press("esc")
  await app.seeNo("Evidence for")
  app.press("Gwwhy delete?", "enter")
  await app.see(/afterwards.*\n.*why delete\?.*\n.*Storage costs money/)
  expect(app.model.asked("explainer")[0].text).toContain("Delete the original afterwards.")
  app.press("W", "enter")
  await app.see(/your comment.*\n.*Storage costs money/)
})

test("a diff lists every changed file, with findings or not", async () => {
  const files = { "a.ts": "const a = 1\n", "gone.py": "print(1)\n" }
  const shell = 'echo "const a = 2" > a.ts; rm gone.py; echo new > b.txt; "$0" diff'
  await using app = await openReview({}, { files, shell })
  await app.see("Passed")
  app.press("p")
  await app.see("3 files", "- const a = 1", "+ const a = 2", "deleted", "- print(1)", "+ new")
})

test("a stored run is read as it was reviewed, and takes no comment", async () => {
  const shell = '"$0" plan.md --json > /dev/null 2>&1; echo "A second thought." > plan.md; "$0" view'
  await using app = await openReview({ adversarial: [answer(SLOW)] }, { shell })
  await app.see("Findings", SLOW.input.title)
  app.press("p]")
  await app.see(/upload request.*\n.*F1 MAJOR Large uploads/)
  expect(app.screen()).not.toMatch(/c comment|r reject|w ask/)
  app.press("c")
  await app.see(/read-only/i)
  expect(app.screen()).not.toContain("Comment on")
})

test("the reader opens at the chosen finding, takes the mouse, and hands its finding back to the table", async () => {
  const files = { "plan.md": `${PLAN}\n${"More to read.\n\n".repeat(40)}` }
  await using app = await openReview({ adversarial: [answer(SLOW, LOSS)] }, { files, size: [80, 24] })
  await app.see("2 to decide", "structural ✓", "adversarial ✓")
  app.press("jp")
  await app.see(/▸ +● F2/)
  app.press("\x1b[<0;20;7M")
  await app.see(/▸ +● F1/)
  app.press("r", "It is capped", "enter", "p")
  await app.see(/▸ F1.*rejected/)
  app.press("p")
  await app.see("Resize uploaded photos", "more")
  app.press("\x1b[<65;20;7M".repeat(3))
  await app.see(/▸ 8/)
})
