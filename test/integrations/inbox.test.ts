import { expect, test } from "bun:test"
import { OVERWRITE, PLAN, SILENT } from "../cli/story.ts"
import { answer } from "../support/model-server.ts"
import { APPROVAL, agents, MANUAL, MENDED, REVIEW } from "./agent.ts"

const EMPTY = "No request is waiting"

test("a plan is declined with feedback, and its next version is shown as a change and approved with a note", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  const agent = await world.connect()
  const first = agent.request(APPROVAL)
  await inbox.see("Task 2: Tell someone", "Test agent", "y approve")
  expect(inbox.screen()).not.toContain("###")
  inbox.press("n", "Keep a week of copies", "enter")
  expect(await first).toMatchObject({ accepted: false, feedback: "Keep a week of copies" })
  await inbox.see(EMPTY, "declined")

  world.repo.write({ "plan.md": MENDED })
  const second = agent.request({ ...APPROVAL, conversation_id: (await first).conversation_id })
  await inbox.see("Changes", "y approve")
  inbox.press("tab")
  await inbox.see(/- .*overwrite the previous/, /\+ .*write a dated copy/)
  inbox.press("Y", "Mind the disk", "enter")
  expect(await second).toMatchObject({ accepted: true, feedback: "Mind the disk" })
  expect(world.model.calls).toEqual([])
  await inbox.see(EMPTY)
  inbox.press("q")
  expect(await inbox.exitCode()).toBe(0)
})

test("comments outlive the inbox, and a declined plan returns with each below its passage", async () => {
  await using world = await agents()
  const asked = (await world.connect()).request(APPROVAL)
  {
    await using killed = world.open(["inbox"])
    await killed.see("y approve")
    killed.press("/overwrite the previous", "enter", "c")
    killed.paste("Keep a week\r\rof copies")
    killed.press("enter")
    await killed.see("decline with 1 comment")
  }
  await using inbox = world.open(["inbox"])
  await inbox.see("Keep a week", "y approve")
  inbox.press("d", "enter", "n", "Not yet", "ctrl-j", "See below", "enter")
  const { accepted, feedback } = await asked
  expect(accepted).toBe(false)
  expect(feedback).toMatch(/^Not yet\nSee below\n.*\n- plan.md:1 \(major\)\n {2}> # .*\n {2}Delete this.\n/)
  expect(feedback).toMatch(/> .*overwrite the previous.*\n {2}Keep a week\n {2}\n {2}of copies$/)
})

test("an accepted review is triaged with the usual keys before it goes back", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE, SILENT)] })
  const agent = await world.connect()
  const asked = agent.request(MANUAL)
  await using inbox = world.open(["inbox"])
  await inbox.see("y accept")
  expect(world.model.calls).toEqual([])
  inbox.press("y")
  const { accepted, conversation_id } = await asked
  expect(accepted).toBe(true)

  await inbox.see(SILENT.input.title, "verify 2, then send back")
  inbox.press("n", "Use rename", "enter", "a", "G", "r")
  await inbox.see("f send back 1")
  inbox.press("f")
  const { status, turns } = await agent.read(conversation_id)
  expect(status).toBe("blocked")
  expect(turns.at(-1).text).toMatch(/MUST-FIX\n- F1 .*note: Use rename.*Settled by the user\n- F2 .*rejected/s)
  expect(world.repo.read("plan.md")).toBe(PLAN)
})

test("a request outlives its server, and a yes holds only for the text that was shown", async () => {
  await using world = await agents()
  const gone = await world.connect(["--wait", "1"])
  const { conversation_id } = await gone.request(APPROVAL)
  gone.kill()
  await using inbox = world.open(["inbox"])
  await inbox.see("not waiting now", "y approve")
  expect(await world.open(["inbox"]).exitCode()).toBe(2)
  inbox.press("y")
  await inbox.see(EMPTY)
  const agent = await world.connect()
  expect(await agent.request(APPROVAL)).toMatchObject({ accepted: true, conversation_id })
  world.repo.write({ "plan.md": MENDED })
  expect((await agent.read(conversation_id)).accepted).toBeUndefined()
})

test("a killed inbox keeps the decisions made, and the caller finishes headless", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE, SILENT)] })
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  const asked = (await world.connect()).request(REVIEW)
  await inbox.see(SILENT.input.title, "verify 2")
  inbox.press("r")
  await inbox.see("verify 1")
  inbox.child.kill("SIGKILL")
  expect((await asked).feedback).toMatch(/1 major finding is open.*MUST-FIX\n- F2 /s)
  expect(world.model.asked("adversarial")).toHaveLength(1)
})

test("an inbox without a model triages what the caller's model found", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  await using inbox = world.open(["inbox"], { ANTHROPIC_API_KEY: undefined, ANTHROPIC_BASE_URL: undefined })
  await inbox.see(EMPTY)
  const asked = (await world.connect()).request(REVIEW)
  await inbox.see(OVERWRITE.input.title, "send back 1")
  inbox.press("r", "f")
  expect((await asked).status).toBe("passed")
  expect(world.model.asked("gate")).toHaveLength(1)
})

test("keys reach only the request in front, and a cancelled one leaves", async () => {
  await using world = await agents(
    { adversarial: [answer(OVERWRITE)] },
    { "other.md": "# Rotate the logs\n\nWeekly.\n" },
  )
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  const agent = await world.connect()
  const review = agent.request(REVIEW)
  await inbox.see(OVERWRITE.input.title)
  const approval = agent.request({ ...APPROVAL, plan_path: "other.md" })
  await inbox.see("Inbox 1/2", OVERWRITE.input.title)
  inbox.press("ctrl-n")
  await inbox.see("Rotate the logs", "y approve")
  inbox.press("n", "rq frequently", "enter")
  expect((await approval).feedback).toBe("rq frequently")
  await inbox.see("Inbox 1/1", "verify 1")
  inbox.press("f")
  expect((await review).status).toBe("blocked")

  const stop = new AbortController()
  const withdrawn = agent.request(APPROVAL, { signal: stop.signal }).catch(() => {})
  await inbox.see("y approve")
  stop.abort()
  await Promise.all([withdrawn, inbox.see(EMPTY)])
})

test("the hook allows only what a person approves", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  async function press(keys: string[], more = {}) {
    await inbox.see(EMPTY)
    const { answer, input } = await world.startHook(PLAN, more)
    await inbox.see("The review passed", "y approve")
    inbox.press(...keys)
    return { ...(await answer), input }
  }
  expect((await press(["x"])).permissionDecision).toBe("ask")
  const permission = await press(["y"], { hook_event_name: "PermissionRequest" })
  expect(permission.decision).toEqual({ behavior: "allow", updatedInput: permission.input })
  const noted = await press(["Y", "Test it first", "enter"])
  expect(noted).toMatchObject({
    permissionDecision: "allow",
    updatedInput: noted.input,
    additionalContext: expect.stringContaining("Test it first"),
  })
  expect(await press(["n", "Too risky", "enter"])).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Too risky"),
  })

  const { child } = await world.startHook()
  await inbox.see("y approve")
  child.kill("SIGKILL")
  await inbox.see(EMPTY)
})

test("text that the user edits during triage is reviewed again, and past the limit they may allow a round", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE), answer(SILENT)] })
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  const agent = await world.connect(["--max-rounds", "2"])
  const asked = agent.request(REVIEW)
  await inbox.see("verify 1")
  world.repo.write({ "plan.md": MENDED })
  inbox.press("f")
  await inbox.see(SILENT.input.title, "verify 1")
  inbox.press("f")
  const { conversation_id, feedback } = await asked
  expect(feedback).toMatch(/1 major finding is open.*Nobody watches/s)
  expect((await agent.request({ ...REVIEW, conversation_id })).feedback).toContain("last round")

  const extra = agent.request({ ...REVIEW, conversation_id })
  await inbox.see("Accept to allow another", "y accept")
  inbox.press("n", "Stop here", "enter")
  expect(await extra).toMatchObject({ review_approved: null, feedback: "Stop here" })
})
