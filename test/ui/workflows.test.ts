import { expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { answer, finding, fixer, reply, tool, turns, verdict } from "../support/model-server.ts"
import { LOSS, openReview, PLAN, SLOW, SLOW_FIX } from "./story.ts"

const like = (call, overrides) => finding({ ...call.input, ...overrides })
const writes = (path, text) => tool("propose_edit", { finding: "", path, old: "", new: text })
const DEBATE = { args: ["plan.md", "--workflow", "debate"] }

test("a draft shows the author at work, takes an answer, and goes on to the review", async () => {
  const { promise: seen, resolve } = Promise.withResolvers()
  const asks = tool("ask_user", { question: "Keep the originals?", options: ["Keep them", "Delete them"] })
  await using app = await openReview(
    {
      classifier: [answer(tool("report_tier", { tier: "T1" }))],
      author: [answer("Looking for an image library.", seen, asks), answer(writes("new.md", PLAN))],
    },
    { args: ["draft", "Resize uploaded photos", "--out", "new.md"] },
  )
  await app.see("Drafting", "T1", "Looking for an image library.")
  resolve()
  await app.see("Keep the originals?", "not the author's")
  app.press("y")
  await app.see("Passed", "opus")
  expect(app.repo.read("new.md")).toContain("Keep the originals? Decided: Keep them")
})

test("an author that failed is retried with R", async () => {
  await using app = await openReview(
    { author: [reply([], { status: 401 }), answer(writes("new.md", PLAN))] },
    { args: ["draft", "Resize uploaded photos", "--out", "new.md"] },
  )
  await app.see("author failed", "R retry")
  app.press("R")
  await app.see("Passed")
  expect(app.repo.read("new.md")).toBe(PLAN)
})

test("auto announces each step, and ends without a key", async () => {
  const { promise: seen, resolve } = Promise.withResolvers()
  await using app = await openReview(
    {
      structural: () => answer(like(SLOW, { severity: "minor" })),
      fixer: (call) => fixer([SLOW, "each photo", `(${call.nth}) each photo`])(call),
      gate: [answer(seen)],
    },
    { args: ["plan.md", "--workflow", "auto"] },
  )
  await app.see("minor findings are ignored", "gate")
  resolve()
  await app.see("Conditional", "After round 3", "y sign off")
  app.press("q")
  expect(await app.exitCode()).toBe(0)
})

test("a debate's conditions are signed off", async () => {
  await using app = await openReview({ critic: [answer(like(SLOW, { effort: "half a day" }), LOSS)] }, DEBATE)
  await app.see("UNVERIFIABLE", "half a day")
  app.press("a", "f")
  await app.see("CONDITIONAL GO", /F1 +high +half a day +Large uploads/, /F2 +medium +not given +UNVERIFIABLE/)
  app.press("y")
  await app.see("signed off")
  app.press("q")
  expect(await app.exitCode()).toBe(0)
})

test("a no-go offers a fresh draft", async () => {
  await using app = await openReview(
    {
      critic: [answer(like(SLOW, { severity: "blocker" }))],
      verifier: () => verdict("confirmed"),
      author: [answer(writes("plan.md", PLAN.replace(SLOW_FIX[1], SLOW_FIX[2])))],
    },
    { args: [...DEBATE.args, "--max-rounds", "1"] },
  )
  await app.see(SLOW.input.title)
  app.press("f")
  await app.see("NO-GO", "D draft afresh")
  app.press("D")
  await app.see(" GO ", "2 rounds")
  expect(app.repo.read("plan.md")).toContain("background job")
})

// On macOS the sandbox is part of the system.
test.skipIf(process.platform !== "linux")(
  "without a sandbox each command waits for a yes, and is shown whole",
  async () => {
    const commands = ["echo yes > allowed \x1b[8m# hidden", "echo no > refused"]
    await using app = await openReview(
      { critic: turns(...commands.map((command) => reply([tool("run_command", { command })])), answer()) },
      {
        shell: `mkdir ../bin; ln -s "$(command -v bun)" "$(command -v git)" /bin/sh /bin/bash ../bin; PATH="$PWD/../bin" exec "$0" ${DEBATE.args.join(" ")}`,
      },
    )
    await app.see("Run a command?", "echo yes > allowed \\u{1b}[8m# hidden")
    app.press("y")
    await app.see("echo no > refused")
    app.press("n")
    await app.see(" GO ")
    expect(["allowed", "refused"].map((name) => existsSync(join(app.repo.root, name)))).toEqual([false, false])
    const results = JSON.stringify(app.model.calls.at(-1).results)
    expect(results).toMatch(/Exit code 0.*the user declined/s)
  },
)

test("before anything is written, no key is offered that needs a text", async () => {
  await using app = await openReview({ author: [answer()] }, { args: ["draft", "Resize photos", "--out", "new.md"] })
  await app.see("wrote nothing", "c continue  x end")
  app.press("e")
  await app.see("nothing to edit")
})
