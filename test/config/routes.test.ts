import { expect, test } from "bun:test"
import { readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { OVERWRITE, story } from "../cli/story.ts"
import { answer, finding, reply, startModel } from "../support/model-server.ts"
import { homeWith, install, KEYED, USER_FILE } from "./home.ts"

const MIXED = `
model = "opus"
[roles]
adversarial = "codex"
fixer = { model = "haiku" }
gate = "local"
[backends.local]
base_url = "http://127.0.0.1:1"
model = "tiny"
`

test.each([
  [{}, ["api claude-opus-5-6", "codex default model", "api claude-haiku-5-5", "local tiny"]],
  [{ backend: "local" }, Array(4).fill("local tiny")],
  [{ backend: "codex" }, Array(4).fill("codex default model")],
  [{ backend: "api" }, ["api claude-opus-5-6", "api claude-opus-5-6", "api claude-haiku-5-5", "api claude-opus-5-6"]],
  [{ model: "sonnet" }, Array(4).fill("api claude-sonnet-5-6")],
])("with the flags %j, no model follows a role to another back end", async (given, expected) => {
  await using home = await homeWith(MIXED)
  const { backend } = await home.chosen({ given, env: { ...KEYED, ...install(home, "codex") } })
  const infos = ["skeptic", "adversarial", "fixer", "gate"].map((role) => backend?.describe(role, "standard"))
  expect(infos.map((info) => `${info?.name} ${info?.model}`)).toEqual(expected)
})

test("a workflow's model size holds where no model is named", async () => {
  await using home = await homeWith('roles.skeptic = { effort = "high" }')
  expect((await home.chosen()).backend?.describe("skeptic", "large").model).toBe("claude-opus-5-6")
})

test("a role's back end that is missing, or that leaves the others with none, is refused at the start", async () => {
  await using home = await homeWith('roles.skeptic = "codex"')
  expect(await home.refusal()).toContain("npm install -g @openai/codex")
  expect(await home.refusal({ env: {} })).toContain("the other roles have none")
})

test("one round mixes servers, and each gets only its own key, headers and parameters", async () => {
  await using local = startModel({ adversarial: [answer(OVERWRITE)] })
  await using app = await story()
  app.repo.write({
    [USER_FILE]: `effort = "high"\nroles.adversarial = "local"\nprices.tiny = { input = 0, output = 0 }
      [backends.local]\nbase_url = "${local.url}/v1/"\nmodel = "tiny"\ncontext_tokens = 32000`,
  })
  const env = { ...app.model.env, ANTHROPIC_CUSTOM_HEADERS: "X-Gateway-Key: dummy" }
  const { code, stdout, stderr } = await app.run(["plan.md", "--json"], { env })
  expect(code).toBe(1)
  expect(stderr).toContain("api sonnet-5-6 + local · per token + free")
  expect(JSON.parse(stdout).usage.cost_usd).toBeGreaterThan(0)

  const sent = ({ role, headers, body }: (typeof local.calls)[number]) => [
    role,
    headers.has("authorization"),
    headers.has("x-gateway-key"),
    body.output_config?.effort,
    body.max_tokens,
  ]
  expect(local.calls.map(sent)).toEqual([["adversarial", false, false, undefined, 8000]])
  expect(JSON.stringify(local.calls[0]?.body)).not.toMatch(/"(thinking|cache_control)"/)
  expect(app.model.calls.map(sent)).toContainEqual(["structural", true, true, "high", 64_000])
})

test("a key that a server or a model repeats reaches no report, message or log", async () => {
  const key = "sk-planted-0123456789"
  await using app = await story({
    structural: [
      answer(finding({ title: `The key ${key} is in use`, severity: "minor", quote: `Nightly backup${key}` })),
    ],
    adversarial: () => reply([], { status: 401, error: { message: `Bad key ${key}` } }),
  })
  app.repo.write({ [USER_FILE]: `[backends.api]\napi_key = "${key}"` })
  const { code, stdout, stderr } = await app.run(["plan.md", "--json"])
  expect(app.model.calls[0]?.headers.get("authorization")).toBe(`Bearer ${key}`)
  expect([code, JSON.parse(stdout).findings[0].title]).toEqual([4, "The key [hidden] is in use"])
  expect(stderr).toContain("Set backends.api.api_key to a valid key")
  const files = readdirSync(join(app.repo.home, "state"), { recursive: true, withFileTypes: true })
  const logs = files.filter((file) => file.isFile()).map((file) => readFileSync(join(file.parentPath, file.name)))
  expect(`${logs}`).toContain("[hidden]")
  expect(`${stdout}${stderr}${logs}`).not.toContain("planted")
})

test("the header names each back end and kind of billing", async () => {
  await using app = await story({ structural: [answer(OVERWRITE)] })
  app.repo.write({ [USER_FILE]: 'roles.gate = "codex"' })
  await using terminal = app.open(["plan.md"], install(app.repo, "codex"))
  await terminal.see(OVERWRITE.input.title, "api sonnet-5-6 + codex", "per token + subscription")
})

test("a role whose program is missing is named", async () => {
  await using home = await homeWith('roles.gate = "codex"')
  expect(await home.refusal()).toMatch(/config.toml: roles.gate cannot run.*codex is not on PATH/)
})
