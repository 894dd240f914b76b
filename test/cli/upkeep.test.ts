import { expect, test } from "bun:test"
import { answer, turns, verdict } from "../support/model-server.ts"
import { OVERWRITE, PLAN, story } from "./story.ts"

const PRUNE = ["prune", "--older-than", "0"]

test("init writes a configuration that loads, and replaces no file", async () => {
  await using app = await story()
  expect((await app.json(["init"])).written).toHaveLength(2)
  const path = ".review-tui/config.toml"
  app.repo.write({ [path]: app.repo.read(path).replace(/^# (?=\w+ = |\[)/gm, "") })
  expect(await app.json(["init"])).toMatchObject({ code: 0, written: [] })
  expect(await app.json(["doctor"])).toMatchObject({ problems: [], reviewers: { diff: ["logic", "design"] } })
})

test("prune previews, then deletes what no present pass needs", async () => {
  await using app = await story()
  const outdated = await app.json(["plan.md"])
  app.repo.write({ "plan.md": `${PLAN}Keep seven copies.\n` })
  const present = await app.json(["plan.md"])
  expect(await app.json(["prune", "--yes"])).toMatchObject({ prunable: [], deleted: [] })
  expect(await app.json(PRUNE)).toMatchObject({ prunable: [outdated.run], deleted: [], kept: [{ id: present.run }] })
  expect((await app.run(PRUNE)).stdout).toMatch(/1 run, [1-9]\d* KB\./)
  expect((await app.json([...PRUNE, "--yes"])).deleted).toEqual([outdated.run])
  expect((await app.json(["runs", "--all"])).runs).toHaveLength(1)
  expect((await app.json(["status", "plan.md"])).approved).toBe(true)
})

test("prune brings no overruled pass back to life", async () => {
  const structural = ({ nth }) => (nth === 0 ? answer() : answer(OVERWRITE))
  await using app = await story({ structural, verifier: turns(verdict("confirmed")) })
  expect((await app.json(["plan.md"])).status).toBe("passed")
  expect((await app.json(["plan.md"])).status).toBe("blocked")
  expect((await app.run([...PRUNE, "--yes"])).stdout).toContain("2 older runs kept: each has a verdict")
  expect((await app.json(["status", "plan.md"])).approved).toBe(false)
})

test.each([
  ["stauts", "status"],
  ["clean", "prune"],
])("the mistyped command %s suggests %s", async (typed, meant) => {
  await using app = await story()
  expect(await app.run([typed])).toMatchObject({ code: 2, stderr: expect.stringContaining(meant) })
})
