import { describe, expect, test } from "bun:test"
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"
import { answerOf, failureOf, titlesOf } from "../anthropic/agent.ts"
import { claim, isAlive, review, until } from "./caller.ts"
import { PROGRAMS, says, standIn } from "./stand-in.ts"

const DETACHED = `'${process.execPath}' -e 'const { pid } = Bun.spawn(["sleep", "600"], { detached: true }); console.error(pid)'`
/** Deaf to SIGTERM, with a child, and a grandchild in a session of its own. */
const STUBBORN = `trap '' TERM; sleep 600 & echo $$ $! > "$STAGE/pids"; ${DETACHED} 2>> "$STAGE/pids"`

describe.each([...PROGRAMS])("%s", (name) => {
  const good = says(name, review(claim("One")))

  test("cancelling ends the program and all that it started", async () => {
    await using app = await standIn(name, [{ before: STUBBORN }])
    const stop = new AbortController()
    const result = app.run({}, { signal: stop.signal })
    const pids = () =>
      (existsSync(join(app.repo.home, "stage/pids")) ? (app.read("pids").match(/\d+/g) ?? []) : []).map(Number)
    await until(() => pids().length === 3)
    expect(pids().every(isAlive)).toBe(true)
    stop.abort()
    expect(failureOf(await result).kind).toBe("cancelled")
    await until(() => !pids().some(isAlive))
  })

  test("a silent program is timed out, and chatter is not progress", async () => {
    const chatter = `while sleep 0.02; do echo '{"type":"error","message":"Reconnecting"}'; done`
    await using app = await standIn(name, [{ before: "sleep 600" }, { before: chatter }], { timing: { idle: 300 } })
    expect(failureOf(await app.run()).message).toMatch(/2 tries: .* timed out/)
  })

  test.each([
    ["lingers", "sleep 600"],
    ["leaves a child behind", "sleep 600 &"],
  ])("the answer stands if the program %s", async (_, after) => {
    await using app = await standIn(name, [{ ...good, after }])
    expect(titlesOf(await app.run())).toEqual(["One"])
  })

  test("a crash is tried again, and lines that mean nothing are passed over", async () => {
    const noise = `echo 'not JSON'; echo null; echo '{"type":"new_kind"}'`
    await using app = await standIn(name, [{ before: "kill -9 $$" }, { ...good, before: noise }])
    expect(titlesOf(await app.run())).toEqual(["One"])
    expect(app.lines()[0]).toContain("SIGKILL before it had finished, trying again")
  })

  test.each([
    ["no last event", {}],
    ["an exit status that gainsays the answer", { ...good, after: "exit 1" }],
  ])("%s is no answer", async (_, take) => {
    await using app = await standIn(name, [take])
    expect(failureOf(await app.run())).toMatchObject({
      kind: "unavailable",
      message: expect.stringContaining("4 tries"),
    })
  })

  test("an old version is named as the cause, without any key that it printed", async () => {
    const before = `echo "error: unknown option --safe-mode $MY_TOKEN" >&2; exit 2`
    await using app = await standIn(name, [{ before }], { env: { MY_TOKEN: "a-secret-value" } })
    expect(failureOf(await app.run()).message).toContain("--safe-mode [hidden]). Update it.")
    expect(app.runs()).toHaveLength(1)
  })

  test("a program that has gone is a failure, and nothing starts once the money is spent", async () => {
    await using app = await standIn(name, [good], { program: "/no/such/program" })
    expect(failureOf(await app.run()).message).toContain("/no/such/program cannot be started")
    expect(failureOf(await app.run({}, { budget: () => 0 })).kind).toBe("spend-limit")
  })

  test("the child is not told that it is nested, finds no program in the repository, and leaves no files", async () => {
    const env = { CLAUDECODE: "1", PATH: "node_modules/.bin:/usr/bin::/bin" }
    await using app = await standIn(name, [good], { env })
    answerOf(await app.run())
    const [run] = app.runs()
    expect(run?.env).not.toContain("CLAUDECODE")
    expect(run?.env).toMatch(/^PATH=\/usr\/bin:\/bin$/m)
    expect(existsSync(dirname(run?.args.find((arg) => arg.endsWith(".json")) ?? "/"))).toBe(false)
  })

  test("a change to the working tree is reported, but not the run's own files", async () => {
    const before = "echo more >> plan.md; rm old.ts; touch new.ts; mkdir state; touch state/log review-run-abc123/r.md"
    await using app = await standIn(name, [good, { ...good, before }], {}, { "old.ts": "", "review-run-abc123/a": "" })
    await app.run()
    expect(app.caveats).toEqual([])
    await app.run({ hidden: [join(app.repo.root, "state")] })
    expect(app.caveats).toEqual([expect.stringMatching(/working tree changed .*: new\.ts, old\.ts, plan\.md\. If/)])
  })
})

test("Claude Code is timed out if it thinks for ever and shows no text", async () => {
  const event = { type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking: "" } }
  const before = `while echo '${JSON.stringify({ type: "stream_event", event })}'; do sleep 0.02; done`
  await using app = await standIn("claude", [{ before }], { timing: { idle: 300 } })
  expect(failureOf(await app.run()).message).toContain("only empty output and timed out")
})
