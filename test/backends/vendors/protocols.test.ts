import { describe, expect, test } from "bun:test"
import { finding } from "../../support/model-script.ts"
import { chatDelta, DONE, errorResponse, SIGNATURE, sse, type Turn } from "../../support/vendor-server.ts"
import { failureOf, titlesOf } from "../anthropic/agent.ts"
import { openVendor } from "./agent.ts"

const found = (title: string): Turn["calls"][number] => ["report_finding", finding({ title }).input]
const READ: Turn = { calls: [found("First"), ["read_file", { path: "a.txt" }]] }

describe.each([
  ["chat", null, "/v1/chat/completions"],
  ["responses", null, "/v1/responses"],
  ["openai", null, "/v1/responses"],
  ["openrouter", null, "/api/v1/chat/completions"],
  ["ollama", null, "/v1/chat/completions"],
  ["gemini", null, "/v1beta/models/gemini-3.8-flash:streamGenerateContent"],
  ["bedrock", null, "/model/global.anthropic.claude-sonnet-5-6/invoke-with-response-stream"],
  [
    "vertex",
    null,
    "/v1/projects/project/locations/global/publishers/anthropic/models/claude-sonnet-5-6:streamRawPredict",
  ],
  [
    "vertex",
    "gemini-3.8-flash",
    "/v1/projects/project/locations/global/publishers/google/models/gemini-3.8-flash:streamGenerateContent",
  ],
])("%s %p", (backend, model, path) => {
  test("reads a file, gets its reasoning back, and counts cached tokens", async () => {
    await using agent = await openVendor(backend, ({ text }) => (text.includes("the text of a") ? DONE : READ), {
      model,
    })
    expect(titlesOf(await agent.run())).toEqual(["First"])
    const sent = agent.requests.filter((request) => request.path === path)
    expect(sent.map(({ text }) => text.includes(SIGNATURE))).toEqual([false, true])
    expect(agent.usage).toMatchObject(Array(2).fill({ input: 400, cacheRead: 600, output: 200 }))
    const isKeyless = ["chat", "responses", "ollama"].includes(backend)
    expect(JSON.stringify(sent[0]?.headers)).toMatch(isKeyless ? /^(?!.*(authorization|dummy))/ : /dummy-vendor-key/)
    expect(agent.usage.every(({ costUsd }) => costUsd)).toBe(!isKeyless)
  })

  test.each([
    ["cut", "unavailable"],
    ["output-limit", "incomplete"],
    ["refused", "refused"],
  ] as const)("whole calls in a response that ends as %s are no answer, but are billed", async (ending, kind) => {
    await using agent = await openVendor(backend, () => ({ ...DONE, ending }), { model })
    expect(failureOf(await agent.run()).kind).toBe(kind)
    expect(agent.usage[0]?.input).toBeGreaterThan(0)
  })

  test("a wrong key fails at once, and a rate limit is waited out", async () => {
    const statuses = [401, 429, 429, 429, 429, 503]
    await using agent = await openVendor(
      backend,
      () => {
        const status = statuses.shift()
        return status ? errorResponse(status, { error: { message: "No." } }) : DONE
      },
      { model },
    )
    expect(failureOf(await agent.run()).kind).toBe("auth")
    expect(titlesOf(await agent.run())).toEqual([])
  })
})

test.each(["chat", "responses", "gemini"])("%s times out on a stream that goes silent", async (backend) => {
  const silent = () => new Response(new ReadableStream({ start: (stream) => stream.enqueue(": waiting\n\n") }))
  await using agent = await openVendor(backend, silent, { idle: 100 })
  expect(failureOf(await agent.run()).message).toContain("went silent")
})

test.each([
  ["openai", 429, { error: { code: "insufficient_quota", message: "No credit" } }, "usage-limit", "No credit"],
  ["openai", 400, { error: { code: "context_length_exceeded", message: "Long" } }, "too-long", "Long"],
  [
    "gemini",
    400,
    { error: { message: "Not valid", details: [{ reason: "API_KEY_INVALID" }] } },
    "auth",
    "GEMINI_API_KEY",
  ],
  ["gemini", 429, { error: { message: "Quota", details: [{ quotaId: "RequestsPerDay" }] } }, "usage-limit", "Quota"],
  ["chat", 400, [{ error: { message: "In a list" } }], "unavailable", "(400: In a list)"],
  ["chat", 422, { detail: "As a detail" }, "unavailable", "(422: As a detail)"],
  ["ollama", 404, { error: "model house not found" }, "unavailable", "does not know house (404"],
])("%s reads the error %d %j", async (backend, status, body, kind, words) => {
  await using agent = await openVendor(backend, () => errorResponse(status, body))
  expect<unknown>(failureOf(await agent.run())).toEqual({ kind, message: expect.stringContaining(words) })
})

test.each([
  ["chat", [chatDelta({ content: "Hm" }), { error: { code: 402, message: "Empty" } }]],
  ["responses", [{ type: "response.failed", response: { error: { code: "insufficient_quota", message: "Empty" } } }]],
  ["responses", [{ type: "error", code: "insufficient_quota", message: "Empty" }]],
  ["gemini", [{ error: { code: 402, status: "NO", message: "Empty" } }]],
])("%s reads an error in mid-stream", async (backend, chunks) => {
  await using agent = await openVendor(backend, () => sse(chunks))
  expect(failureOf(await agent.run())).toMatchObject({ kind: "usage-limit", message: expect.stringContaining("Empty") })
})

const whole = (name: string, input: object) => ({ name, arguments: JSON.stringify(input) })
const [one, two] = [whole(...found("One")), whole(...found("Two"))]
const finish = { name: "finish", arguments: "" }

test.each<[string, object[]]>([
  ["no index", [one, two, finish].map((call, at) => ({ id: `c${at}`, function: call }))],
  ["no id, and always index 0", [one, two, finish].map((call) => ({ index: 0, function: call }))],
  ["one id for all", [one, two, finish].map((call, index) => ({ index, id: "same", function: call }))],
  [
    "arguments as an object",
    [one, two, finish].map((call, index) => ({
      index,
      function: { ...call, arguments: JSON.parse(call.arguments || "{}") },
    })),
  ],
  [
    "interleaved pieces that repeat the name",
    [
      ...[one, two, finish].map((call, index) => ({
        index,
        id: `c${index}`,
        function: { ...call, arguments: call.arguments.slice(0, 9) },
      })),
      ...[one, two].map((call, index) => ({
        index,
        id: `c${index}`,
        function: { ...call, arguments: call.arguments.slice(9) },
      })),
    ],
  ],
])("chat puts together tool calls with %s", async (_, pieces) => {
  await using agent = await openVendor("chat", () =>
    sse([...pieces.map((piece) => chatDelta({ tool_calls: [piece] })), chatDelta({}, "stop")]),
  )
  expect(titlesOf(await agent.run())).toEqual(["One", "Two"])
  expect(agent.requests).toHaveLength(1)
})

test.each([[["length", "stop"]], [["tool_calls", "error"]], [["abort"]]])(
  "chat takes no answer that ends with %j",
  async (reasons) => {
    const chunks = [
      chatDelta({ tool_calls: [{ function: finish }] }),
      ...reasons.map((reason) => chatDelta({}, reason)),
    ]
    await using agent = await openVendor("chat", () => sse(chunks))
    expect((await agent.run()).ok).toBe(false)
  },
)

test("chat returns OpenRouter's and Gemini's signatures where they came", async () => {
  const call = { id: "c", function: whole("list_files", {}), extra_content: { google: { thought_signature: "g" } } }
  const pieces = [{ text: "Let me " }, { text: "look." }, { signature: "s" }]
  const first = [
    ...pieces.map((piece) => chatDelta({ reasoning_details: [{ type: "reasoning.text", index: 0, ...piece }] })),
    chatDelta({ tool_calls: [call] }, "tool_calls"),
  ]
  await using agent = await openVendor("openrouter", ({ body }) => (body.messages.length > 2 ? DONE : sse(first)), {
    model: "sonnet",
  })
  await agent.run()
  const { model, messages } = agent.requests[1]?.body ?? {}
  expect(model).toBe("anthropic/claude-sonnet-5.6")
  expect(messages[1].content[0]).toMatchObject({ text: "The plan.", cache_control: { type: "ephemeral" } })
  expect(messages[2]).toMatchObject({
    tool_calls: [call],
    reasoning_details: [{ text: "Let me look.", signature: "s" }],
  })
})

test.each([
  ["chat", "stream_options", "Unknown field stream_options"],
  ["chat", '"max_tokens', "Use 'max_completion_tokens' instead"],
  ["chat", "reasoning_content", "messages.2.reasoning_content is not allowed"],
  ["openai", '"summary":"auto', "Your organization must be verified to generate reasoning summaries"],
  ["openai", "xhigh", "Unsupported value: 'xhigh' is not supported with this model"],
  ["gemini", "thinkingLevel", "Thinking level is not supported for this model"],
  ["bedrock", "eager_input_streaming", "tools.5.custom.eager_input_streaming: Extra inputs are not permitted"],
])("%s does without %s once the server has refused it", async (backend, field, message) => {
  await using agent = await openVendor(
    backend,
    ({ text }) => {
      if (text.includes(field)) return errorResponse(400, { message, error: { message } })
      return text.includes("the text of a") ? DONE : READ
    },
    { effort: "xhigh" },
  )
  expect([titlesOf(await agent.run()), titlesOf(await agent.run())]).toEqual([["First"], ["First"]])
  expect(agent.requests).toHaveLength(5)
})

test("openai speaks chat to a server that has no Responses API", async () => {
  await using agent = await openVendor("openai", ({ path }) =>
    path.endsWith("responses") ? errorResponse(404, {}) : DONE,
  )
  expect([(await agent.run()).ok, (await agent.run()).ok]).toEqual([true, true])
  expect(agent.requests.map(({ path }) => path)).toEqual(["/v1/responses", ...Array(2).fill("/v1/chat/completions")])
})

test("a prompt that Ollama has cut to its context is no pass", async () => {
  const loaded = { models: [{ name: "house:latest", context_length: 8192 }] }
  await using agent = await openVendor("ollama", ({ path }) => (path === "/api/ps" ? Response.json(loaded) : DONE))
  expect((await agent.run()).ok).toBe(true)
  expect(failureOf(await agent.run("A long plan. ".repeat(3000))).message).toContain("OLLAMA_CONTEXT_LENGTH")
})
