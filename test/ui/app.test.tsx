import { expect, setDefaultTimeout, test } from "bun:test"
import { render } from "ink-testing-library"
import { ReviewApp } from "../../src/ui/review.tsx"
import { CLEANUP, like, openEngine, QUEUE, ROUNDING, rowOf } from "../support/engine.ts"
import { answer, type Script } from "../support/model-server.ts"
import { bytesOf, shows, waitFor } from "../support/terminal.ts"

setDefaultTimeout(30_000)

async function show(scripts: Record<string, Script>, [width, height] = [100, 30]) {
  const engine = await openEngine(scripts)
  const session = await engine.start({ interactive: true })
  const ink = render(<ReviewApp session={session} width={width} height={height} onExit={() => {}} />)
  const screen = () => Bun.stripANSI(ink.frames.findLast((frame) => frame.includes("plan.md")) ?? "")
  return {
    session,
    frames: ink.frames,
    screen,
    press: (...keys: string[]) => ink.stdin.write(keys.map(bytesOf).join("")),
    see: (...patterns: (string | RegExp)[]) =>
      waitFor(
        () => patterns.every((pattern) => shows(screen(), pattern)),
        () => `${patterns} on\n${screen()}`,
      ),
    async [Symbol.asyncDispose]() {
      ink.unmount()
      await engine[Symbol.asyncDispose]()
    },
  }
}

async function showThree() {
  const app = await show({ structural: [answer(ROUNDING, QUEUE, CLEANUP)] })
  await app.see("3 to decide", "adversarial ✓")
  return app
}

test("keys that arrive together all count, and u takes a decision back", async () => {
  await using app = await showThree()
  app.press("jjkrga")
  await app.see(/F1.*accepted by you/, /F2.*rejected by you/, /F3.*uncertain/)
  app.press("u")
  await app.see(/F1.*uncertain/, /F2.*rejected by you/)
})

test("a key that is off says why", async () => {
  await using app = await showThree()
  app.press("s")
  await app.see("A blocking finding cannot be skipped")
  app.press("[")
  await app.see("This is the first round.")
})

test("a filter narrows the table and what A accepts", async () => {
  await using app = await showThree()
  app.press("/deploy", "enter", "A")
  await app.see("Findings 1/1", /F2.*accepted/)
  app.press("esc")
  await app.see("Findings 2/3", /F1.*uncertain/, /F3.*uncertain/)
})

test("a note takes wide characters and pastes, and a paste outside it presses no key", async () => {
  await using app = await showThree()
  app.press("\x1b[200~rrr\x1b[201~")
  await app.see("Pasted text is ignored")
  app.press("n", "端数 👩‍👧👩‍👧", "backspace", "\x1b[200~ q\nr\x1b[201~", "enter")
  await app.see("✎")
  expect(rowOf(app.session.run, ROUNDING)).toMatchObject({ note: "端数 👩‍👧 q\nr", decision: { state: "open" } })
})

test("the cursor keeps its row while findings arrive", async () => {
  const held = Promise.withResolvers()
  await using app = await show({
    structural: [answer(ROUNDING, QUEUE)],
    adversarial: [answer(held.promise, like(CLEANUP, { severity: "blocker" }))],
  })
  await app.see("Findings 1/2")
  app.press("j")
  held.resolve(null)
  await app.see("Findings 3/3", /▸ F2.*A deploy loses/)
})

test("each report of a merged row can be read, and S splits them", async () => {
  const echo = like(QUEUE, { scenario: "Friday's release drops forty statements." })
  await using app = await show({ structural: [answer(QUEUE)], adversarial: [answer(echo)] })
  await app.see("+1")
  app.press("enter")
  await app.see("1 more report", "Friday's release", "structural", "adversarial")
  app.press("enter", "S")
  await app.see(/Findings \d\/2/)
})

test("the footer says when f will leave accepted minors unfixed", async () => {
  await using app = await show({ structural: [answer(like(QUEUE, { severity: "minor" }))] })
  await app.see("1 open, not blocking", "f go on")
  app.press("a")
  await app.see("f go on, minors unfixed")
})

test("a model's control sequences never reach the terminal, and every frame fits", async () => {
  const noise = "\x1b]8;;https://example.com\x1b\\\x1b[8m\x1b[2J\u202e\r"
  const words = `${noise}${"長い説明👩‍👧".repeat(30)}`
  const loud = like(ROUNDING, { title: words, problem: `${words}!`, category: words, fix: words })
  await using app = await show({ structural: [answer(words, loud)] }, [80, 24])
  await app.see("1 to decide", "adversarial ✓")
  app.press("a")
  await app.see("accepted by you")
  const frames = app.frames.filter((frame) => frame.includes("plan.md"))
  for (const frame of frames) {
    for (const sequence of ["\x1b]", "\x1b[8m", "\x1b[2J", "\u202e", "\r"]) expect(frame).not.toContain(sequence)
    expect(frame.split("\n")).toHaveLength(24)
    expect(Math.max(...frame.split("\n").map((line) => Bun.stringWidth(line)))).toBeLessThanOrEqual(80)
  }
})
