import { expect, test } from "bun:test"
import { apiBackend } from "../../../src/backends/api/backend.ts"
import { unknownModel } from "../../../src/backends/api/model.ts"
import type { ProviderDefinition, StreamEvent } from "../../../src/backends/api/provider.ts"
import { makeRepo } from "../../support/repo.ts"

function calling(name: string, input: object, vendorData?: unknown): StreamEvent[] {
  return [
    { type: "start" },
    { type: "call", call: { id: name, name, input } },
    { type: "usage", tokens: { cacheWrite: 1e6 }, isFinal: true },
    { type: "end", stop: "tools", text: "", vendorData },
  ]
}

test("any provider gets retries, tools, billing and its own data back from the loop", async () => {
  await using repo = await makeRepo({ "a.txt": "the text of a\n" }, { git: false })
  const responses: StreamEvent[][] = [
    [{ type: "fault", fault: { kind: "http", status: 503, message: "busy" } }],
    calling("read_file", { path: "a.txt" }, { signature: "opaque" }),
    calling("finish", { summary: "Sound." }),
  ]
  const histories: unknown[] = []
  const definition: ProviderDefinition = {
    vendor: "Other",
    keyVariable: "OTHER_KEY",
    addressVariable: "OTHER_URL",
    findModel: (_named, size) => ({ ...unknownModel(size), price: { input: 1, output: 1, cacheRead: 1 } }),
    findEndpoint: () => undefined,
    baseUrlOf: (address) => address,
    load: async () => ({
      async *stream({ history }) {
        histories.push(structuredClone(history))
        yield* responses.shift() ?? []
      },
    }),
  }
  const endpoint = { baseUrl: "http://127.0.0.1", credential: null }
  const backend = apiBackend({ name: "other", definition, endpoint, timing: { backOff: 1 } })
  const costs: unknown[] = []

  const prompt = { system: "", shared: [], instructions: "Role: gate" }
  const result = await backend.run(
    { key: "gate", role: "gate", produces: "findings", root: repo.root, hidden: [], ...prompt },
    {
      signal: new AbortController().signal,
      onActivity() {},
      onUsage: ({ costUsd }) => costs.push(costUsd),
      budget: () => 10,
    },
  )

  expect(result).toMatchObject({ ok: true, answer: { summary: "Sound." } })
  expect(costs).toEqual([1, 1])
  expect(histories).toMatchObject([
    [],
    [],
    [
      { role: "assistant", vendorData: { signature: "opaque" } },
      { role: "user", results: [{ callId: "read_file", text: expect.stringContaining("the text of a") }] },
    ],
  ])
})
