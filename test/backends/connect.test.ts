import { expect, test } from "bun:test"
import { connect } from "../../src/backends/connect.ts"
import { UserError } from "../../src/engine/errors.ts"
import { startModel } from "../support/model-server.ts"
import { makeRepo } from "../support/repo.ts"

const ANY = { backend: null, model: null }
const LOCAL = { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }

test("a key makes a back end, and a base URL alone only with a named model", async () => {
  expect(await connect(ANY, { ANTHROPIC_API_KEY: " " })).toBeUndefined()
  expect(await connect(ANY, LOCAL)).toBeUndefined()
  expect((await connect({ ...ANY, model: "local" }, LOCAL))?.describe().billing).toBe("unknown price")
  expect((await connect(ANY, { ...LOCAL, ANTHROPIC_API_KEY: "dummy" }))?.describe()).toEqual({
    name: "api",
    model: "claude-sonnet-5-6",
    billing: "per token",
    contextTokens: 1_000_000,
  })
})

test.each([
  [{}, "ANTHROPIC_API_KEY"],
  [{ ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: "localhost:80" }, "ANTHROPIC_BASE_URL"],
  [{ ANTHROPIC_API_KEY: "dummy\nkey" }, "Copy the key again"],
])("--backend api with %j is refused by name", async (env, words) => {
  const error = await connect({ ...ANY, backend: "api" }, env).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(UserError)
  expect(error.message).toContain(words)
})

const ONE_CALL = `
  const { connect } = await import(${JSON.stringify(import.meta.resolve("../../src/backends/connect.ts"))})
  const isLoaded = () => Object.keys(require.cache).some((path) => path.includes("@anthropic-ai/sdk"))
  const backend = await connect({ backend: null, model: "local" }, process.env)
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
