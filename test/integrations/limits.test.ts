import { expect, test } from "bun:test"
import { OVERWRITE } from "../cli/story.ts"
import { answer, finding } from "../support/model-server.ts"
import { agents, REVIEW } from "./agent.ts"

const USER_FILE = "../config/review-tui/config.toml"

test("code that never names its conversation gets three rounds too, and other files get their own", async () => {
  const leak = finding({ title: "The dump is world-readable", path: "src/backup.ts", line: 1, quote: "0o777" })
  await using world = await agents({ logic: [answer(leak), answer(leak), answer(leak)] })
  const agent = await world.connect()
  const submit = () => agent.request({ type: "code_review", auto_dispatch: true })
  for (const round of [1, 2, 3]) {
    world.repo.write({ "src/backup.ts": `export const mode = 0o777 // ${round}\n` })
    expect((await submit()).feedback).toContain(`Round ${round} of 3`)
  }
  expect((await submit()).status).toBe("paused")
  world.repo.write({ "src/backup.ts": "export {}\n", "src/logs.ts": "export const days = 7\n" })
  expect((await submit()).status).toBe("passed")
})

test("a review at its spend limit gets no new budget by leaving out its conversation", async () => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  const agent = await world.connect(["--max-cost", "0.0001"])
  expect((await agent.request(REVIEW)).feedback).toContain("--max-cost")
  const paid = world.model.calls.length
  expect((await agent.request(REVIEW)).feedback).toContain("--max-cost")
  expect(world.model.calls.length).toBe(paid)
})

test.each([
  [USER_FILE, 5, [], 5],
  [USER_FILE, 5, ["--max-rounds", "4"], 4],
  [".review-tui/config.toml", 2, [], 2],
  [".review-tui/config.toml", 9, [], 3],
])("max_rounds in %s of %d with flags %j gives %d rounds", async (file, configured, flags, rounds) => {
  await using world = await agents({ adversarial: [answer(OVERWRITE)] })
  world.repo.write({ [file]: `max_rounds = ${configured}\n` })
  expect((await (await world.connect(flags)).request(REVIEW)).feedback).toContain(`Round 1 of ${rounds}`)
})

test("one model's pass does not stand for another's", async () => {
  await using world = await agents({ adversarial: [answer(), answer(OVERWRITE)] })
  const agent = await world.connect()
  world.repo.write({ [USER_FILE]: 'model = "haiku"\n' })
  expect((await agent.request(REVIEW)).status).toBe("passed")
  world.repo.write({ [USER_FILE]: 'model = "opus"\n' })
  expect((await agent.request(REVIEW)).status).toBe("blocked")
})
