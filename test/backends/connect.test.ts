import { expect, test } from "bun:test"
import { chmodSync } from "node:fs"
import { join } from "node:path"
import { story } from "../cli/story.ts"
import { homeWith, install, KEYED } from "../config/home.ts"
import { startModel } from "../support/model-server.ts"
import { makeRepo } from "../support/repo.ts"

const LOCAL = { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }

test("a key makes a back end, and a base URL alone only with a named model", async () => {
  await using home = await homeWith()
  expect((await home.chosen({ env: { ANTHROPIC_API_KEY: " " } })).backend).toBeUndefined()
  expect((await home.chosen({ env: LOCAL })).backend).toBeUndefined()
  const { backend } = await home.chosen({ env: LOCAL, given: { model: "local" } })
  expect(backend?.describe("classifier", "small")).toMatchObject({ model: "local", billing: "unknown price" })
  expect((await home.chosen()).backend?.describe()).toEqual({
    price: expect.objectContaining({ input: 2, output: 10 }),
    name: "api",
    model: "claude-sonnet-5-6",
    billing: "per token",
    contextTokens: 1_000_000,
  })
})

test("credentials come first, then claude, then codex, unless only codex is logged in", async () => {
  await using home = await homeWith()
  const first = async (env: Record<string, string>) => (await home.chosen({ env })).backend?.describe().name
  expect(await first(install(home, "codex"))).toBe("codex")
  expect(await first(install(home, "claude"))).toBe("claude")
  expect(await first({ ...install(home, "claude"), ...KEYED })).toBe("api")
  expect(await first(install(home, "claude", false))).toBe("codex")
})

test.each([
  [{}, "ANTHROPIC_API_KEY"],
  [{ ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: "localhost:80" }, "ANTHROPIC_BASE_URL"],
  [{ ANTHROPIC_API_KEY: "dummy\nkey" }, "Copy the key again"],
  [{ ...LOCAL, ANTHROPIC_PROFILE: "gone" }, "ANTHROPIC_PROFILE"],
])("--backend api with %j is refused by name", async (env, words) => {
  await using home = await homeWith()
  expect(await home.refusal({ env, given: { backend: "api" } })).toContain(words)
})

test("a login on disk is used, but goes to another server only if a variable names it", async () => {
  await using app = await story()
  const { repo, model } = app
  const tokens = "../config/anthropic/credentials/default.json"
  const profile = { authentication: { type: "user_oauth" }, base_url: model.url }
  repo.write({ "../config/anthropic/configs/default.json": JSON.stringify(profile) })
  const lapsed = await app.json(["plan.md"], { env: {} })
  expect([lapsed.status, model.calls.length]).toEqual(["error", 0])
  expect(lapsed.reason).toContain("Log in again")

  repo.write({ [tokens]: JSON.stringify({ type: "oauth_token", access_token: "dummy-login", expires_at: 4e9 }) })
  chmodSync(join(repo.root, tokens), 0o600)
  const sentWith = async (env: Record<string, string>) => {
    expect((await app.json(["plan.md", "--model", "any"], { env })).status).toBe("passed")
    return model.calls.at(-1)?.headers.get("authorization")
  }
  expect(await sentWith({})).toBe("Bearer dummy-login")
  expect(await sentWith({ ANTHROPIC_BASE_URL: model.url })).toBeNull()
  expect(await sentWith({ ANTHROPIC_BASE_URL: model.url, ANTHROPIC_PROFILE: "default" })).toBe("Bearer dummy-login")
})

const ONE_CALL = `
  const { configure } = await import(${JSON.stringify(import.meta.resolve("../../src/config/configure.ts"))})
  const isLoaded = () => Object.keys(require.cache).some((path) => path.includes("@anthropic-ai/sdk"))
  const { backend } = await configure({ root: ".", env: process.env, kind: "plan", given: { model: "local" } })
  const before = isLoaded()
  const call = { produces: "findings", root: ".", hidden: [], system: "", shared: [], instructions: "Role: gate" }
  const { ok } = await backend.run(call, { signal: new AbortController().signal, onActivity() {}, onUsage() {}, budget: () => 1 })
  console.log(JSON.stringify({ before, after: isLoaded(), ok }))`

test.each([
  [{ ANTHROPIC_API_KEY: "dummy-key", ANTHROPIC_AUTH_TOKEN: "dummy-token" }, "Bearer dummy-key"],
  [{ ANTHROPIC_AUTH_TOKEN: "dummy-token" }, "Bearer dummy-token"],
  [{}, null],
])("with %j the SDK loads at the first call, logs nothing and sends %p", async (keys, authorization) => {
  await using model = startModel()
  await using repo = await makeRepo({}, { git: false })
  const env = { ...repo.env, ...keys, ANTHROPIC_BASE_URL: model.url, ANTHROPIC_LOG: "debug" }
  const child = Bun.spawn([process.execPath, "--eval", ONE_CALL], { cwd: repo.root, env })
  expect(await child.stdout.json()).toEqual({ before: false, after: true, ok: true })
  expect(model.calls.map(({ headers }) => headers.get("authorization"))).toEqual([authorization])
})
