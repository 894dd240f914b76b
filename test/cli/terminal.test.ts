import { expect, test } from "bun:test"
import { answer } from "../support/model-server.ts"
import { OVERWRITE, story } from "./story.ts"

test("a picked plan opens in the TUI, and a summary stays behind", async () => {
  await using app = await story({ adversarial: [answer(OVERWRITE)] })
  await using terminal = app.open([])
  await terminal.see("Nightly backup")
  terminal.press("enter")
  await terminal.see(OVERWRITE.input.title)
  terminal.press("q")
  expect(await terminal.exitCode()).toBe(1)
  await terminal.see("F1 MAJOR plan.md:4", "BLOCKED", /review-tui resume \w+/, /review-tui report \w+/)
})

test("SIGTERM restores the terminal before it says how to go on", async () => {
  await using app = await story({ adversarial: [answer(OVERWRITE)] })
  await using terminal = app.open(["plan.md"])
  await terminal.see(OVERWRITE.input.title)
  terminal.child.kill("SIGTERM")
  expect(await terminal.exitCode()).toBe(143)
  await terminal.see("review-tui resume")
  expect(terminal.isRestored()).toBe(true)
})

test.each([
  [{}, true],
  [{ NO_COLOR: "1" }, false],
])("a format keeps a terminal headless; with %j, colour is %p", async (env, isColoured) => {
  await using app = await story()
  await using terminal = app.open(["plan.md", "--format", "text"], env)
  expect(await terminal.exitCode()).toBe(0)
  await terminal.see("PASSED")
  const row = terminal
    .screen()
    .split("\n")
    .findIndex((line) => line.startsWith("PASSED"))
  expect(terminal.emulator.buffer.active.getLine(row)?.getCell(0)?.isFgDefault()).toBe(!isColoured)
})
