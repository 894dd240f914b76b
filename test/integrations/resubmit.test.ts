import { expect, test } from "bun:test"
import { readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { OVERWRITE, PLAN } from "../cli/story.ts"
import { answer, finding } from "../support/model-server.ts"
import { APPROVAL, agents, MANUAL, MENDED, REVIEW } from "./agent.ts"

const EMPTY = "No request is waiting"
const CODE = { type: "code_review", auto_dispatch: true }
const LEAK = finding({ title: "The dump is world-readable", path: "src/backup.ts", line: 1, quote: "0o777" })

test.each(["main", "backup"])("blocked code that is only committed to %s stays blocked, for free", async (branch) => {
  await using world = await agents({ logic: [answer(LEAK)] })
  const agent = await world.connect()
  world.repo.write({ "src/backup.ts": "export const mode = 0o777\n" })
  const { conversation_id } = await agent.request(CODE)
  world.repo.git("switch", "-qC", branch)
  world.repo.commit({ "src/backup.ts": "export const mode = 0o777\n" })
  expect((await agent.request({ ...CODE, conversation_id })).status).toBe("blocked")
  expect(world.model.asked("logic")).toHaveLength(1)

  world.repo.commit({ "src/backup.ts": "export const mode = 0o600\n" })
  expect((await agent.request({ ...CODE, conversation_id })).status).toBe("passed")
})

test("a blocked range whose commit is only reworded stays blocked, for free", async () => {
  await using world = await agents({ logic: [answer(LEAK)] })
  const agent = await world.connect()
  world.repo.commit({ "src/backup.ts": "export const mode = 0o777\n" })
  const { conversation_id } = await agent.request({ ...CODE, ref: "HEAD^!" })
  world.repo.git("commit", "--amend", "-qm", "Other words")
  expect((await agent.request({ ...CODE, conversation_id })).status).toBe("blocked")
  expect(world.model.asked("logic")).toHaveLength(1)

  world.repo.write({ "src/backup.ts": "export const mode = 0o600\n" })
  world.repo.git("commit", "--amend", "-qam", "Mended")
  expect((await agent.request({ ...CODE, conversation_id })).status).toBe("passed")
})

test("an agent that never names its conversation gets three rounds too, and more for another plan", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE), answer(OVERWRITE), answer(OVERWRITE)] })
  const agent = await world.connect()
  const statuses = []
  for (const text of [...[1, 2, 3, 4].map((n) => `${PLAN}\nTry ${n}.\n`), "# Rotate the logs\n\nWeekly.\n"]) {
    world.repo.write({ "plan.md": text })
    statuses.push((await agent.request(REVIEW)).status)
  }
  expect(statuses).toEqual(["blocked", "blocked", "blocked", "paused", "passed"])
})

test("a version that names no conversation replaces the waiting one, and is shown as a change", async () => {
  await using world = await agents()
  const agent = await world.connect(["--wait", "0"])
  await agent.request(APPROVAL)
  world.repo.write({ "plan.md": MENDED })
  const { conversation_id } = await agent.request(APPROVAL)
  await using inbox = world.open(["inbox"])
  await inbox.see("Inbox 1/1", "Changes", "y approve")
  inbox.press("y")
  await inbox.see(EMPTY)
  expect((await agent.read(conversation_id)).accepted).toBe(true)
})

test("a yes that a killed server never passed on is not asked for again, and one that was heard is", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  const gone = await world.connect()
  gone.request(MANUAL).catch(() => {})
  await inbox.see("y accept")
  gone.kill()
  await inbox.see("not waiting now", "y accept")
  inbox.press("y")
  await inbox.see(EMPTY, "passed")
  const agent = await world.connect(["--wait", "0"])
  expect((await agent.request(MANUAL)).accepted).toBe(true)
  expect((await agent.request(MANUAL)).reason).toBe("timeout")
})

test("the hook does not pay again for a plan that passed over MCP after a reply", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  world.repo.write({ "../.claude/plans/backup.md": PLAN })
  const review = { ...REVIEW, plan_path: join(world.repo.home, ".claude/plans/backup.md") }
  const agent = await world.connect()
  const { conversation_id } = await agent.request(review)
  await agent.call("conversation", { conversation_id, text: "Each night has its own file." })
  world.repo.write({ "../.claude/plans/backup.md": MENDED })
  expect((await agent.request({ ...review, conversation_id })).status).toBe("passed")
  const paid = world.model.calls.length
  expect((await world.hook(MENDED)).permissionDecisionReason).toContain("The review passed")
  expect(world.model.calls.length).toBe(paid)
})

test("the hook allows no plan whose file changed after it was shown", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  const { answer, input } = await world.startHook()
  await inbox.see("y approve")
  writeFileSync(input.planFilePath, `${PLAN}\nDrop the old table.\n`)
  inbox.press("y")
  expect(await answer).toMatchObject({ permissionDecision: "ask", systemMessage: expect.stringContaining("changed") })
})

test("a conversation that is damaged during triage does not take the inbox down", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  await using inbox = world.open(["inbox"])
  await inbox.see(EMPTY)
  const asked = (await world.connect()).request(REVIEW)
  await inbox.see("verify 1")
  const folder = join(world.repo.home, "state/review-tui/conversations")
  for (const name of readdirSync(folder)) if (name.endsWith(".json")) writeFileSync(join(folder, name), "{")
  expect((await asked).error).toContain("Delete it")
  await inbox.see(EMPTY)
})
