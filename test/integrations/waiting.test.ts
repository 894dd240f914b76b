import { expect, test } from "bun:test"
import { OVERWRITE, PLAN, SILENT } from "../cli/story.ts"
import { answer, type Json } from "../support/model-server.ts"
import { waitFor } from "../support/terminal.ts"
import { agents, MENDED, REVIEW } from "./agent.ts"

const never = new Promise(() => {})

test("a slow review reports progress, outlives its call, and is picked up", async () => {
  const held = Promise.withResolvers<void>()
  await using world = await agents({ adversarial: [answer(held.promise, OVERWRITE)] })
  const agent = await world.connect(["--wait", "2"])
  const heard: string[] = []
  const first = await agent.request(REVIEW, { onprogress: ({ message }: Json) => heard.push(message) })
  expect(first).toMatchObject({ status: "running", review_approved: null })
  expect(heard).not.toBeEmpty()

  const repeated = await agent.request(REVIEW)
  expect(repeated.conversation_id).toBe(first.conversation_id)
  held.resolve()
  let read = await agent.read(first.conversation_id)
  while (read.status === "running") read = await agent.read(first.conversation_id)
  expect(read.turns.map(({ role }: Json) => role)).toEqual(["author", "reviewer"])
  expect(world.model.asked("adversarial")).toHaveLength(1)
})

test.each(["cancelled", "killed"])("a request that is %s goes on later, and repeats no finished call", async (how) => {
  await using world = await agents({ adversarial: [answer(never), answer(OVERWRITE)] })
  const agent = await world.connect()
  const stop = new AbortController()
  const heard: string[] = []
  const pending = agent
    .request(REVIEW, { signal: stop.signal, onprogress: ({ message }: Json) => heard.push(message) })
    .catch(() => "stopped")
  await waitFor(() => heard.includes("structural: 0 findings") && world.model.asked("adversarial").length > 0)
  if (how === "killed") agent.kill()
  else stop.abort()
  expect(await pending).toBe("stopped")

  const result = await (how === "killed" ? await world.connect() : agent).request(REVIEW)
  expect(result.feedback).toContain("Round 1 of 3")
  expect(world.model.asked("structural")).toHaveLength(1)
})

test("a revision replaces the review under way, and findings that the author never heard of stay open", async () => {
  await using world = await agents({ adversarial: [answer(never)], structural: [answer(SILENT)] })
  const agent = await world.connect(["--wait", "1"])
  const { conversation_id } = await agent.request(REVIEW)
  await waitFor(() => world.model.asked("verifier").length > 0)
  world.repo.write({ "plan.md": MENDED })
  let result = await agent.request({ ...REVIEW, conversation_id })
  while (result.status === "running") result = await agent.request({ ...REVIEW, conversation_id })
  expect(result.feedback).toContain(SILENT.input.title)
})

test("agents that ask at once do not mix", async () => {
  await using world = await agents(
    { adversarial: ({ text }) => (text.includes("overwrite the previous") ? answer(OVERWRITE) : answer()) },
    { "other.md": PLAN.replace("overwrite the previous", "keep every") },
  )
  const [one, two] = await Promise.all([world.connect(), world.connect()])
  const results = await Promise.all([one.request(REVIEW), two.request({ ...REVIEW, plan_path: "other.md" })])
  expect(results.map(({ status }) => status)).toEqual(["blocked", "passed"])
})

test("the same text from two agents at once is paid for once", async () => {
  const held = Promise.withResolvers<void>()
  await using world = await agents({ adversarial: [answer(held.promise, OVERWRITE)] })
  const pair = await Promise.all([world.connect(["--wait", "1"]), world.connect(["--wait", "1"])])
  const asked = await Promise.all(pair.map((agent) => agent.request(REVIEW)))
  held.resolve()
  for (const [at, agent] of pair.entries()) {
    let read = await agent.read(asked[at].conversation_id)
    while (read.status === "running") read = await agent.read(asked[at].conversation_id)
    expect(read.status).toBe("blocked")
  }
  expect(world.model.asked("adversarial")).toHaveLength(1)
})
