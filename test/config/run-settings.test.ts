import { expect, test } from "bun:test"
import { DEFAULT_SETTINGS } from "../../src/engine/schema/settings.ts"
import { OVERWRITE, OVERWRITE_FIX, SILENT, SILENT_FIX, story } from "../cli/story.ts"
import { answer, fixer } from "../support/model-server.ts"
import { homeWith, REPOSITORY_FILE } from "./home.ts"

test("a repository's choice beats the user's, and a flag beats both", async () => {
  await using home = await homeWith('reviewers = ["skeptic"]\nmax_cost = 5', 'reviewers = ["structural"]\nmax_cost = 2')
  expect(await home.settings()).toEqual({ reviewers: ["structural"], maxCost: 2 })
  const given = { reviewers: ["adversarial"], maxCost: 50 }
  expect(await home.settings({ given })).toEqual(given)
})

test.each([
  ["", { maxCost: 10, roundCap: 50 }],
  ["max_cost = 20\nmax_rounds = 8", { maxCost: 20, maxRounds: 8 }],
])("a repository cannot raise the limits of a user with %j", async (user, limits) => {
  await using home = await homeWith(user, "max_cost = 500\nmax_rounds = 50")
  expect(await home.settings()).toEqual(limits)
})

test("a plan's workflow, reviewers and depth are not applied to a diff", async () => {
  await using home = await homeWith(
    'depth = "deep"',
    'workflow = "auto"\nreviewers = ["skeptic"]\ndiff.reviewers = ["logic"]',
  )
  expect(await home.settings({ kind: "diff" })).toEqual({ reviewers: ["logic"], maxCost: 10 })
})

test("a file's reviewers do not replace those of another workflow", async () => {
  await using home = await homeWith('reviewers = ["structural"]')
  expect((await home.settings({ given: { workflow: "auto" } })).reviewers).toEqual(["structural"])
  expect((await home.settings({ given: { workflow: "debate" } })).reviewers).toBeUndefined()
})

test("a resumed run keeps its settings, but not its model on another back end", async () => {
  await using home = await homeWith("max_cost = 1", "max_rounds = 1")
  expect(await home.settings({ stored: DEFAULT_SETTINGS })).toEqual({})
  const stored = { ...DEFAULT_SETTINGS, backend: "codex", model: "gpt-x" }
  const { backend } = await home.chosen({ stored, given: { backend: "api" } })
  expect(backend?.describe().model).toBe("claude-sonnet-5-6")
})

test("a repository's round limit pauses the run", async () => {
  await using app = await story(
    { structural: [answer(OVERWRITE), answer(SILENT)], fixer: fixer(OVERWRITE_FIX, SILENT_FIX) },
    { [REPOSITORY_FILE]: 'max_rounds = 2\nreviewers = ["structural"]' },
  )
  const report = await app.json(["plan.md", "--fix"])
  expect([report.status, report.rounds.length]).toEqual(["paused", 2])
  expect(app.model.calls.map(({ role }) => role)).not.toContain("adversarial")
})
