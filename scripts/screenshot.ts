// Takes docs/screenshot.png from the real program, reviewing a copy of the example against a scripted model.
import { join } from "node:path"
import { ENTRY, PROJECT } from "../test/support/cli.ts"
import { startModel } from "../test/support/model-server.ts"
import { openTerminal } from "../test/support/terminal.ts"
import { CLASH, exampleRepo, exampleScripts, MAIL } from "./example-review.ts"

await using repo = await exampleRepo()
await using model = startModel(exampleScripts(new Promise(() => {})))
await using app = openTerminal([ENTRY, "plan.md"], {
  cwd: repo.root,
  env: { ...repo.env, ...model.env },
  size: [128, 33],
})

async function select(title: string): Promise<void> {
  const rowOf = (text: string) =>
    app
      .screen()
      .split("\n")
      .findIndex((line) => /^│ . F\d/.test(line) && line.includes(text))
  await app.until(() => rowOf(title) >= 0)
  const distance = rowOf(title) - rowOf("▸ F")
  app.press((distance > 0 ? "j" : "k").repeat(Math.abs(distance)))
  await app.until(() => rowOf(title) === rowOf("▸ F"))
}

await app.see("structural ✓", "adversarial ✓", "in milliseconds")
await select(MAIL.input.title)
app.press("v")
await app.see("each call sendMail")
await select(CLASH.input.title)
await app.see("Scenario Moving")
await app.screenshot(join(PROJECT, "docs/screenshot.png"), { zoom: 2 })
