import { expect, test } from "bun:test"
import { install, REPOSITORY_FILE, USER_FILE } from "../config/home.ts"
import { story } from "./story.ts"

test("with nothing set up, it says how to get each back end", async () => {
  await using app = await story()
  const { code, stdout } = await app.run(["doctor"], { env: {} })
  expect(code).toBe(1)
  for (const words of ["NOT READY", "ANTHROPIC_API_KEY", "@anthropic-ai/claude-code", "@openai/codex", "Sandbox"]) {
    expect(stdout).toContain(words)
  }
})

test("it shows where each role runs, and where a key comes from but not the key", async () => {
  await using app = await story()
  app.repo.write({ [USER_FILE]: 'roles.gate = { backend = "claude", model = "opus", effort = "max" }' })
  const url = app.model.url.replace("//", "//me:planted@")
  const env = { ...install(app.repo, "claude"), ANTHROPIC_API_KEY: "sk-planted-0123456789", ANTHROPIC_BASE_URL: url }
  const found = await app.json(["doctor"], { env })
  expect(found).toMatchObject({ code: 0, ready: true, problems: [] })
  expect(found.roles).toMatchObject([
    { role: null, backend: "api", model: "claude-sonnet-5-6", billing: "per token" },
    { role: "gate", backend: "claude", model: "opus", effort: "max" },
  ])
  expect(found.backends[0]).toMatchObject({ location: app.model.url, account: "key from ANTHROPIC_API_KEY" })
  expect(JSON.stringify(found)).not.toContain("planted")
  expect(app.model.calls).toEqual([])
})

test("it lists a bad file, a login that is missing and a server that is down, all at once", async () => {
  await using gone = await story()
  await gone.model[Symbol.asyncDispose]()
  await using app = await story({}, { [REPOSITORY_FILE]: "max_cost = 0" })
  app.repo.write({
    [USER_FILE]: `roles.gate = "local"\nbackends.local = { base_url = "${gone.model.url}", model = "m" }`,
  })
  const { code, problems, notes } = await app.json(["doctor"], { env: install(app.repo, "codex", false) })
  expect(code).toBe(1)
  expect(problems.join("\n")).toMatch(/max_cost must be.*\ncodex: Not logged in.*\nlocal: Nothing answers/)
  expect(notes.join()).toContain("spend limit does not cover m")
})

test("it lists the rules, reviewers and hooks in force, and a reviewer that would stop a review", async () => {
  await using app = await story(
    {},
    {
      "AGENTS.md": "Use tabs.\n",
      ".review-tui/reviewers/money.md": "Check the rounding.\n",
      [REPOSITORY_FILE]: 'diff.reviewers = ["logic"]',
    },
  )
  expect((await app.json(["doctor"])).hooks).toEqual([])
  await app.run(["setup", "claude", "--yes", "--repo", "."])
  await app.run(["setup", "codex", "--yes"])
  expect(await app.json(["doctor"])).toMatchObject({
    code: 0,
    rules: ["AGENTS.md"],
    reviewers: { workflow: "plan", plan: null, diff: ["logic"], custom: ["money"] },
    hooks: [
      { tool: "codex", kind: "mcp", scope: "user" },
      { tool: "claude", kind: "hook", scope: "repository" },
      { tool: "claude", kind: "mcp", scope: "repository" },
    ],
  })
  app.repo.write({ ".review-tui/reviewers/money.md": "" })
  const { code, stdout } = await app.run(["doctor"])
  expect(code).toBe(1)
  expect(stdout).toContain("money.md is empty")
})

test("it shows the paths of a custom reviewer and the globs that choose files", async () => {
  await using app = await story(
    {},
    {
      ".review-tui/reviewers/money.md": "Check the rounding.\n",
      ".review-tui/reviewers/schema.md": '---\npaths: ["db/**", "*.sql"]\n---\nCheck the locks.\n',
      [REPOSITORY_FILE]: 'diff.include = ["src/**"]\ndiff.exclude = ["*.snap"]',
    },
  )
  const { stdout } = await app.run(["doctor"])
  expect(stdout).toContain("Your own reviewers: money, schema (for db/**, *.sql)")
  expect(stdout).toContain("Code reviews read only: src/**")
  expect(stdout).toContain("Code reviews leave out: *.snap")
  expect(await app.json(["doctor"])).toMatchObject({
    reviewers: { paths: { schema: ["db/**", "*.sql"] } },
    globs: { include: ["src/**"], exclude: ["*.snap"] },
  })
})

test("a user's file that cannot be read is one problem, and the repository's globs are still shown", async () => {
  await using app = await story({}, { [REPOSITORY_FILE]: 'diff.exclude = ["*.snap"]' })
  app.repo.write({ [USER_FILE]: "backend = " })
  expect(await app.json(["doctor"])).toMatchObject({
    ready: false,
    problems: [expect.stringContaining("config.toml")],
    globs: { exclude: ["*.snap"] },
  })
})
