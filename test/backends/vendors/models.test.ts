import { expect, test } from "bun:test"
import { ANTHROPIC } from "../../../src/backends/anthropic/definition.ts"
import { effortFor } from "../../../src/backends/anthropic/models.ts"
import { priced } from "../../../src/backends/price.ts"
import { PROTOCOLS, PROVIDERS } from "../../../src/backends/providers.ts"

test.each([
  ["claude-opus-5", 5],
  ["claude-opus-4-7", 5],
  ["claude-sonnet-5", 2],
  ["claude-fable-5-1", 10],
  ["anthropic/claude-sonnet-5.6", 2],
  ["global.anthropic.claude-opus-4-6-v1", 5],
  ["bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0", 1.1],
  ["claude-haiku-4-5@20251001", 1],
])("%s is known, at $%d for input", (id, input) => {
  for (const { findModel } of Object.values(PROTOCOLS)) {
    expect(findModel(id, "standard")).toMatchObject({ id, isKnown: true, caches: true, price: { input } })
  }
})

test("every default model has a price, so that the spend limit holds", () => {
  for (const { findModel } of [...PROVIDERS.values()].filter(({ modelAdvice }) => !modelAdvice)) {
    for (const size of ["small", "standard", "large"] as const)
      expect(findModel(null, size).price?.input).toBePositive()
  }
})

test("an open model has a price only on a server that the table lists", () => {
  const priceOn = (baseUrl: string) =>
    PROTOCOLS.chat.findModel("deepseek-chat", "small", { baseUrl, credential: null }).price
  expect(priceOn("https://api.deepseek.com/v1")?.input).toBePositive()
  expect(priceOn("http://127.0.0.1:1/v1")).toBeNull()
})

test("a long prompt raises the prices of input and output by their own factors", () => {
  const { price } = PROTOCOLS.chat.findModel("gpt-6-sol", "standard")
  expect(priced({ input: 1e6, output: 1e6, cacheRead: 0, cacheWrite: 0 }, price).costUsd).toBeCloseTo(4 + 15)
})

test.each([
  [{ ANTHROPIC_MODEL: "house" }, ["house", "house", "house"]],
  [{ ANTHROPIC_MODEL: "house", ANTHROPIC_DEFAULT_HAIKU_MODEL: "little" }, ["little", "house", "house"]],
  [{ ANTHROPIC_MODEL: "opus[1m]", ANTHROPIC_DEFAULT_OPUS_MODEL: "big" }, ["big", "big", "big"]],
  [
    { ANTHROPIC_MODEL: "default", ANTHROPIC_DEFAULT_SONNET_MODEL: "mid" },
    ["claude-haiku-5-5", "mid", "claude-opus-5-6"],
  ],
])("%j chooses the models %j, unless the user names one", (env, ids) => {
  const endpoint = ANTHROPIC.findEndpoint({ ...env, ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }, null, null)
  const sizes = ["small", "standard", "large"] as const
  expect(sizes.map((size) => ANTHROPIC.findModel(null, size, endpoint).id)).toEqual(ids)
  expect(ANTHROPIC.findModel("mine", "standard", endpoint).id).toBe("mine")
})

test("a model gets the nearest effort that it has", () => {
  const ids = ["claude-sonnet-4-6", "us.anthropic.claude-opus-4-6-v1", "claude-opus-4-7", "claude-haiku-4-5"]
  expect(ids.map((id) => effortFor(id, "xhigh"))).toEqual(["high", "high", "xhigh", undefined])
})

test.each([
  [undefined, "http://127.0.0.1:11434/v1"],
  ["0.0.0.0", "http://127.0.0.1:11434/v1"],
  [":8000", "http://127.0.0.1:8000/v1"],
  ["https://box.example", "https://box.example/v1"],
])("OLLAMA_HOST=%p means %s", (OLLAMA_HOST, url) => {
  expect(PROVIDERS.get("ollama")?.findEndpoint({ OLLAMA_HOST }, "m", null)?.baseUrl).toBe(url)
})
