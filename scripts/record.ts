// Records docs/recording.svg from the real program, reviewing a copy of the example against a scripted model.
import { join } from "node:path"
import { ENTRY, PROJECT } from "../test/support/cli.ts"
import { startModel } from "../test/support/model-server.ts"
import { drawRows, type Frame, toAnimatedSvg } from "../test/support/picture.ts"
import { openTerminal } from "../test/support/terminal.ts"
import { exampleRepo, exampleScripts } from "./example-review.ts"

const [COLUMNS, ROWS] = [112, 30]

/** Each agent waits before each part of its answer until `release` lets it go on, or `isPaced` is turned off. */
const waiting = new Map<string, () => void>()
let isPaced = true
const pace = (role: string) => isPaced && new Promise<void>((resolve) => waiting.set(role, resolve))

await using repo = await exampleRepo()
await using model = startModel(exampleScripts(pace))
await using app = openTerminal([ENTRY, "plan.md"], {
  cwd: repo.root,
  env: { ...repo.env, ...model.env },
  size: [COLUMNS, ROWS],
})

async function release(...roles: string[]): Promise<void> {
  for (const role of roles) {
    await app.until(() => waiting.has(role))
    waiting.get(role)?.()
    waiting.delete(role)
  }
}

const frames: Frame[] = []

/** Adds the screen as a frame, once it shows the given texts. */
async function shoot(caption: string, seconds: number, ...texts: (string | RegExp)[]): Promise<Frame> {
  await app.see(...texts)
  // Lets the rest of a frame that has begun reach the emulator.
  await Bun.sleep(300)
  const frame = { rows: drawRows(app.emulator, "dark"), caption, seconds }
  frames.push(frame)
  return frame
}

const READING = "review-tui plan.md: three reviewers hold the plan against the code"
await shoot(READING, 1.5, "skeptic", "smoek")
await release("structural", "adversarial", "skeptic")
await shoot(READING, 2, "only reads a header", "Slot is in seconds")
await release("structural")
await shoot("Their findings drop into one table", 1, "structural ✓")
await release("adversarial")
await shoot("Their findings drop into one table", 1.5, "adversarial ✓")
await release("skeptic")
await shoot("The clear cases are accepted, and you decide the rest", 2, "skeptic ✓")

for (const id of ["F1", "F2"]) {
  app.press("a")
  await shoot("[a] accepts a finding, and [r] rejects it", 1.2, `Accepted ${id}`)
}
app.press("a")
const still = await shoot("Each finding shows its evidence and its place", 3, "Accepted F3")
app.press("v")
await shoot("[v] asks a fresh agent to verify it", 2, "verifying")
isPaced = false
await release("verifier")
await app.seeNo("verifying")
app.press("a")
await app.see("Accepted F4")

app.press("p")
await shoot("[p] shows the plan with the findings in place", 3, "Task 4")
app.press("p")
await app.see("Findings")
isPaced = true
app.press("f")
await shoot("[f] has the accepted findings fixed, and [y] applies the edits", 4, "apply")
app.press("y")
await release("structural", "adversarial", "skeptic")
await shoot("Fresh reviewers read the new text", 2, "round 2")
isPaced = false
await release("structural", "adversarial", "skeptic")
await shoot("The plan passes once nothing blocks", 4, "Passed")

await Bun.write(join(PROJECT, "docs/recording.svg"), toAnimatedSvg(frames, still, COLUMNS, "dark"))
