import { expect, test } from "bun:test"
import { OVERWRITE, PLAN } from "../cli/story.ts"
import { answer, reply } from "../support/model-server.ts"
import { agents, MENDED } from "./agent.ts"

const PERMISSION = { hook_event_name: "PermissionRequest" }

test("blocking findings go back to the agent, and a pass goes to the user, in both formats", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  const title = expect.stringContaining(OVERWRITE.input.title)
  expect(await world.hook()).toMatchObject({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: title,
  })
  expect(await world.hook(PLAN, PERMISSION)).toMatchObject({
    hookEventName: "PermissionRequest",
    decision: { behavior: "deny", message: title },
  })
  expect(await world.hook(MENDED)).toMatchObject({
    permissionDecision: "ask",
    permissionDecisionReason: expect.stringContaining("passed"),
    updatedInput: { plan: MENDED },
  })
  expect(await world.hook(MENDED, PERMISSION)).toEqual({ systemMessage: expect.stringContaining("passed") })
  expect(world.model.asked("adversarial")).toHaveLength(2)
})

test("after three rounds the user decides, and the session's next plan is reviewed afresh", async () => {
  await using world = await agents({ adversarial: () => answer(OVERWRITE) })
  const answers = []
  for (const round of [1, 2, 3, 4]) answers.push(await world.hook(`${PLAN}\nVersion ${round}.\n`))
  expect(answers.map((one) => one.permissionDecision)).toEqual(["deny", "deny", "ask", "ask"])
  expect(answers[2].permissionDecisionReason).toContain(OVERWRITE.input.title)
  expect(answers[3].permissionDecisionReason).toContain("not reviewed")
  expect(world.model.asked("adversarial")).toHaveLength(3)

  expect((await world.hook("# Weekly export\n\nThe job will overwrite the previous copy.\n")).permissionDecision).toBe(
    "deny",
  )
  expect(world.model.asked("adversarial")[3]?.text).not.toContain("<conversation>")
  expect((await world.hook(PLAN, { session_id: "two" })).permissionDecision).toBe("deny")
})

test("the event's text is reviewed, whatever the file holds", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  const result = await world.hook(PLAN, {
    tool_input: { plan: `${PLAN}\nOnly in the event.\n`, planFilePath: "plan.md" },
  })
  expect(result.permissionDecision).toBe("deny")
  expect(world.model.asked("structural")[0]?.text).toContain("Only in the event.")
})

test("a failure, a time-out and a missing model each leave it to the user, saying why", async () => {
  await using world = await agents({ adversarial: [reply([], { status: 401 }), answer(new Promise(() => {}))] })
  const asks = (why: string) => ({ permissionDecision: "ask", permissionDecisionReason: expect.stringContaining(why) })
  expect(await world.hook()).toMatchObject(asks("adversarial failed"))
  expect(await world.hook(PLAN, { args: ["--wait", "1"] })).toMatchObject(asks("did not end in time"))
  expect(await world.hook(PLAN, { env: {}, session_id: "two" })).toMatchObject(asks("No model"))
  expect(await world.hook(PLAN, { tool_input: {} })).toMatchObject(asks("holds no plan"))
  expect(await world.hook(PLAN, { tool_input: { plan: 7 } })).toMatchObject(asks("no valid plan"))
})

test.each([
  ["", "is empty"],
  ["{", "not JSON"],
  ["[]", "not an object"],
  ['{"hook_event_name":"Stop"}', "hook_event_name"],
  ['{"hook_event_name":"PreToolUse","tool_name":"Bash"}', "leaves Bash alone"],
])("the event %j decides nothing", async (stdin, why) => {
  await using world = await agents()
  const { code, stdout, stderr } = await world.run(["hook"], { stdin })
  expect([code, JSON.parse(stdout).hookSpecificOutput]).toEqual([0, undefined])
  expect(stderr).toContain(why)
})

test("a mistyped flag does not exit 2, which would refuse every plan", async () => {
  await using world = await agents()
  expect(await world.run(["hook", "--wiat", "5"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--wait") })
})

test("a folder that is missing or unusable is named, with the way out", async () => {
  await using world = await agents()
  expect((await world.hook(PLAN, { cwd: `${world.repo.home}/gone` })).systemMessage).toContain("gone, does not exist")
  const env = { ...world.model.env, XDG_STATE_HOME: `${world.repo.root}/plan.md` }
  expect((await world.hook(PLAN, { env })).systemMessage).toContain("Set XDG_STATE_HOME")
})
