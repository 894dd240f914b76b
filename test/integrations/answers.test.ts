import { expect, test } from "bun:test"
import { APPROVAL, agents, MANUAL, MENDED, REVIEW } from "./agent.ts"

const EMPTY = "No request is waiting"

test.each([true, false])("a decline that came too late is in the next reply, once (named: %p)", async (named) => {
  await using world = await agents()
  const gone = await world.connect(["--wait", "0"])
  const { conversation_id } = await gone.request(APPROVAL)
  gone.kill()
  await using inbox = world.open(["inbox"])
  await inbox.see("not waiting now", "y approve")
  inbox.press("n", "Keep a week of copies", "enter")
  await inbox.see(EMPTY)
  const agent = await world.connect()
  const again = () => agent.request({ ...REVIEW, ...(named && { conversation_id }) })
  expect((await again()).feedback).toMatch(/Declined. Keep a week of copies.*PLAN_APPROVED/s)
  expect((await again()).feedback).not.toContain("Declined")
})

test("reading past an unheard decline still brings it, and does not call it a review's verdict", async () => {
  await using world = await agents()
  const agent = await world.connect(["--wait", "0"])
  const { conversation_id } = await agent.request(APPROVAL)
  await using inbox = world.open(["inbox"])
  await inbox.see("y approve")
  inbox.press("n", "Too risky", "enter")
  await inbox.see(EMPTY)
  const { id } = await agent.call("conversation", { conversation_id, text: "Any news?" })
  expect(await agent.read(conversation_id, id)).toMatchObject({
    turns: [{ role: "user", text: "Declined. Too risky" }],
    status: "unreviewed",
    accepted: false,
    next: expect.stringContaining("declined"),
  })
})

test("a yes to text that has changed is not listed as an approval", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  const asked = (await world.connect()).request(APPROVAL)
  await inbox.see("y approve")
  world.repo.write({ "plan.md": MENDED })
  inbox.press("y")
  expect(await asked).toMatchObject({ accepted: false, reason: "changed" })
  await inbox.see(EMPTY, "text changed")
  expect(inbox.screen()).not.toContain("approved")
})

test("the same plan with another note from the user is reviewed again", async () => {
  await using world = await agents()
  await using inbox = world.open(["inbox"])
  const agent = await world.connect()
  for (const note of ["Mind the disk", "Mind the network"]) {
    const asked = agent.request(MANUAL)
    await inbox.see("y accept")
    inbox.press("Y", note, "enter")
    expect((await agent.read((await asked).conversation_id)).status).toBe("passed")
    expect(world.model.asked("adversarial").at(-1)?.text).toContain(note)
  }
})
