import { expect, test } from "bun:test"
import { readdirSync } from "node:fs"
import { join } from "node:path"
import { tryLock } from "../../src/engine/storage/lock.ts"
import { OVERWRITE, PLAN } from "../cli/story.ts"
import { answer, startModel } from "../support/model-server.ts"
import { waitFor } from "../support/terminal.ts"
import { APPROVAL, agents, MANUAL, REVIEW } from "./agent.ts"

const EMPTY = "No request is waiting"

test.each([
  ["no key", { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined }],
  ["another key", { ANTHROPIC_API_KEY: "another-dummy-key" }],
  ["a broken address", { ANTHROPIC_BASE_URL: "nonsense" }],
  ["another server", {}],
])("an inbox with %s leaves the model's work to the caller", async (_, env) => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  await using other = startModel({})
  await using inbox = world.open(["inbox"], { ...other.env, ...env })
  await inbox.see(EMPTY)
  const asked = (await world.connect(["--backend", "api"])).request(REVIEW)
  await inbox.see(OVERWRITE.input.title, "send back 1")
  inbox.press("r", "f")
  expect((await asked).status).toBe("passed")
  expect(other.calls).toEqual([])
})

test("the review of an agent that has gone waits for it, rather than go to another server", async () => {
  await using world = await agents()
  await using other = startModel({})
  const gone = await world.connect(["--wait", "0"])
  const { conversation_id } = await gone.request(MANUAL)
  gone.kill()
  await using inbox = world.open(["inbox"], other.env)
  await inbox.see("not waiting now", "y accept")
  inbox.press("y")
  await inbox.see("goes on when it next asks", "n decline")
  inbox.press("y")
  await inbox.see("Only the agent can go on")
  expect((await (await world.connect()).read(conversation_id)).status).toBe("passed")
  expect(other.calls).toEqual([])
})

test("a caller without a model borrows the inbox's", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  expect((await (await world.connect([], {})).request(REVIEW)).status).toBe("passed")
})

test.each([40, 400])("typing at %d ms that runs on into a review decides nothing", async (pace) => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  inbox.press("o")
  const typing = setInterval(() => inbox.press("f", "o", "r"), pace)
  const asked = (await world.connect()).request(REVIEW)
  await inbox.see(OVERWRITE.input.title, "short pause").finally(() => clearInterval(typing))
  await inbox.see("verify 1")
  inbox.press("f")
  expect((await asked).status).toBe("blocked")
})

test("a request's page lists its keys, and says why one is off", async () => {
  await using world = await agents()
  await (await world.connect(["--wait", "0"])).request(APPROVAL)
  await using inbox = world.open(["inbox"])
  await inbox.see("? keys")
  inbox.press("?")
  await inbox.see("Decline, with feedback")
  inbox.press("?", "x")
  await inbox.see("Tell someone", "x is for a plan from the hook")
})

test("a process that is stuck in a request's locks stops neither the inbox nor the answer", async () => {
  await using world = await agents()
  const agent = await world.connect(["--wait", "0"])
  const { conversation_id } = await agent.request(APPROVAL)
  const home = join(world.repo.home, "state/review-tui")
  const held: ReturnType<typeof tryLock>[] = []
  for (const name of ["caller", "conversation"]) {
    await waitFor(() => {
      const lock = tryLock(home, `step:${name}:${conversation_id}`)
      return lock !== undefined && held.push(lock) > 0
    })
  }
  await using inbox = world.open(["inbox"])
  await inbox.see("y approve")
  inbox.press("n", "Too risky", "enter")
  await inbox.see("does not let go", "Too risky")
  for (const lock of held) lock?.release()
  inbox.press("enter")
  await inbox.see(EMPTY, "declined")
})

test("a hook that has timed out is no longer watched, until it comes again", async () => {
  await using world = await agents({ adversarial: [answer(new Promise(() => {})), answer(OVERWRITE)] })
  const { child } = await world.startHook()
  await waitFor(() => world.model.asked("adversarial").length > 0)
  child.kill("SIGTERM")
  await child.exited
  const marks = () => readdirSync(join(world.repo.home, "state/review-tui/conversations/unfinished"))
  expect(marks()).toHaveLength(1)
  await using inbox = world.open(["inbox"])
  await waitFor(() => marks().length === 0)
  const again = world.hook(PLAN)
  await inbox.see("verify 1")
  inbox.press("f")
  expect((await again).permissionDecision).toBe("deny")
})
