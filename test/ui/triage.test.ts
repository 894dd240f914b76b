import { expect, setDefaultTimeout, test } from "bun:test"
import { ENTRY } from "../support/cli.ts"
import { like } from "../support/engine.ts"
import { answer, finding, fixer, verdict } from "../support/model-server.ts"
import { LOSS, openReview, PLAN, SLOW, SLOW_FIX } from "./story.ts"

setDefaultTimeout(40_000)

/** Holds what the app last asked the terminal to copy. */
function clipboardOf({ emulator }) {
  const clipboard = { text: "" }
  emulator.parser.registerOscHandler(52, (data) => {
    clipboard.text = Buffer.from(data.slice("c;".length), "base64").toString()
    return true
  })
  return clipboard
}

const WORST = finding({
  severity: "blocker",
  title: "Thumbnails of private albums are written to the public bucket by default",
  problem: "The scaler has no notion of an album's visibility.",
  quote: "Make thumbnails",
  assumes: ["The bucket is public"],
})

test("the worst finding comes first once the reviewers finish, and each key decides the next one", async () => {
  const held = Promise.withResolvers()
  await using app = await openReview({
    structural: [answer(like(SLOW, { severity: "minor" }), LOSS)],
    adversarial: [answer(held.promise, WORST)],
  })
  await app.see(/▸ F1/, /likely \$[\d.]+–\$/)
  held.resolve(null)
  await app.see(/▸ F3.*by default.*recalled.*\n.*F1.*\n.*F2/, "? The bucket is public")
  await app.see("2 to decide · 1 open, not blocking", "f verify 2")
  await app.seeNo("likely")
  app.press("ars")
  await app.see(/F3.*accepted.*\n.*F1.*rejected.*\n.*▸ F2.*skipped/, "Skipped F2")
  app.press("uu")
  await app.see(/▸ F1.*uncertain/, "Undid the decision on F1")
})

test("a rejection takes a reason, which every report gives", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW, LOSS)] })
  await app.see("2 to decide", "structural ✓")
  app.press("r")
  await app.see("Rejected F1; n adds a reason", /▸ F2/)
  app.press("n", `Uploads are capped. ${"It is so. ".repeat(30)}`, "enter", "q")
  await app.exitCode()
  const report = (...args) =>
    Bun.spawnSync([ENTRY, "report", ...args], { cwd: app.repo.root, env: app.repo.env }).stdout.toString()
  expect(report("--format", "markdown", "--artifacts", "out")).toContain("Uploads are capped.")
  const [decisions] = new Bun.Glob("out/**/*decisions.md").scanSync(app.repo.root)
  expect(app.repo.read(decisions)).toContain("Uploads are capped.")
  expect(report()).toContain("Uploads are capped.")
  expect(report()).not.toMatch(/.{121}/)
})

test("no key decides a finding that is not on the screen", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW, LOSS)] }, { size: [80, 24] })
  await app.see("2 to decide", "structural ✓")
  app.press("enter", "A")
  await app.see(/^╭ F1[^╭]*╮$/m, "acts on the whole table")
  app.press("tab", "tab", "r")
  await app.see("acts on a finding")
  app.press("esc")
  await app.see("2 to decide")
})

test("y copies a finding, and M leaves the mouse to the terminal", async () => {
  await using app = await openReview({ adversarial: [answer(SLOW)] }, { env: { SSH_CONNECTION: "a b" } })
  const clipboard = clipboardOf(app)
  await app.see("1 to decide", "structural ✓")
  app.press("y")
  await app.see("Copied F1")
  expect(clipboard.text).toStartWith("F1 (major): Large uploads will time out\nPlace: plan.md:4\n")
  expect(app.emulator.modes.mouseTrackingMode).toBe("vt200")
  app.press("M")
  await app.until(() => app.emulator.modes.mouseTrackingMode === "none")
})

test("y, M and D work on a change of code too", async () => {
  const zero = finding({ title: "A zero limit", path: "limit.sh", line: 2, quote: "limit=0" })
  await using app = await openReview(
    { logic: [answer(zero), answer()], fixer: fixer([zero, "=0", "=30"]) },
    { shell: `printf 'unit=ms\\nlimit=0\\n' > limit.sh; "$0" diff`, env: { SSH_CONNECTION: "a b" } },
  )
  const clipboard = clipboardOf(app)
  await app.see("1 to decide", "logic ✓")
  app.press("y")
  await app.see("Copied F1")
  expect(clipboard.text).toStartWith("F1 (major): A zero limit\nPlace: limit.sh:2\nQuote: limit=0\n")
  app.press("M")
  await app.until(() => app.emulator.modes.mouseTrackingMode === "none")
  app.press("M")
  await app.until(() => app.emulator.modes.mouseTrackingMode === "vt200")
  app.press("D")
  await app.see("has not changed since the start")
  app.press("af")
  await app.see("y apply")
  app.press("y")
  await app.see("Passed", "D changes")
  app.press("D")
  await app.see("since the start", "limit.sh", "- limit=0", "+ limit=30")
  expect(app.screen()).not.toContain("+ unit=ms")
})

test("F fixes an accepted minor after the pass, with an edit that the user changed", async () => {
  const minor = like(SLOW, { severity: "minor" })
  await using app = await openReview({ adversarial: [answer(minor), answer()], fixer: fixer(SLOW_FIX) })
  await app.see("1 open", "structural ✓")
  app.press("af")
  await app.see("Passed", "F fix 1 minor")
  app.press("F")
  await app.see("Approve the fix")
  app.press("e", "ctrl-w", "worker", "enter")
  await app.see("+ Scale each photo in a background worker.")
  app.press("y")
  await app.see("Passed", "2 rounds", "D changes")
  app.press("D")
  await app.see("since the start", "inside the upload request", "in a background worker")
  expect(app.repo.read("plan.md")).toBe(PLAN.replace("inside the upload request", "in a background worker"))
})

test("view offers the stored runs, and changes nothing", async () => {
  const shell = '"$0" plan.md --json >/dev/null 2>&1; "$0" plan.md --json >/dev/null 2>&1; rm plan.md; "$0" view'
  await using app = await openReview(
    { adversarial: [answer(SLOW), answer()], verifier: [verdict("confirmed")] },
    { shell },
  )
  await app.see("Choose a run", /passed.*\n.*blocked/)
  const logs = () => [...new Bun.Glob("**/runs/*.jsonl").scanSync({ cwd: app.repo.env.XDG_STATE_HOME, absolute: true })]
  const sizes = () => logs().map((log) => Bun.file(log).size)
  const [before, calls] = [sizes(), app.model.calls.length]
  app.press("j", "enter")
  await app.see("read-only", SLOW.input.title, "Scale each photo")
  app.press("r", "w", "e", "f")
  await app.see("review-tui resume")
  app.press("p", "/", "Delete", "enter", "c")
  await app.see("Tidy up", "review-tui resume")
  app.press("q")
  expect([await app.exitCode(), before.length, sizes(), app.model.calls.length]).toEqual([1, 2, before, calls])
})

test("the list of edits stays in columns when its ids differ in length", async () => {
  const steps = Array.from({ length: 10 }, (_, at) => `Step ${at}.`)
  await using app = await openReview(null, {
    files: { "plan.md": `# Plan\n\n${steps.join("\n\n")}\n` },
    size: [100, 50],
  })
  await app.see(/not reviewed|unreviewed/i)
  app.press("p")
  for (const at of steps.keys()) {
    app.press(`:${3 + 2 * at}`, "enter", "d", "enter")
    await app.see(`F${at + 1} MAJOR`)
  }
  app.press("pf")
  await app.see("[✓] F9  MAJOR", "[✓] F10 MAJOR")
})

test("a headless pass is resumed on its result, and stays a pass when the user leaves", async () => {
  const shell = '"$0" plan.md --json >/dev/null 2>&1; "$0" resume; echo "left with $?"; read line'
  await using app = await openReview({ adversarial: [answer(like(SLOW, { severity: "minor" }))] }, { shell })
  await app.see("Passed", SLOW.input.title, "esc findings")
  app.press("q")
  await app.see("PASSED", "left with 0")
})

test("a headless conditional pass is resumed where y signs it off", async () => {
  const shell = '"$0" plan.md --workflow debate --json >/dev/null 2>&1; "$0" resume; "$0" status plan.md; read line'
  const files = { "plan.md": `${PLAN}\nRun \`npm run smoek\`.\n`, "package.json": '{"scripts":{"smoke":"true"}}' }
  await using app = await openReview({}, { shell, files })
  await app.see("CONDITIONAL GO", "y sign off")
  app.press("y")
  await app.seeNo("y sign off")
  app.press("q")
  await app.see("you signed it off")
})
