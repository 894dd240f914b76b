import { expect, test } from "bun:test"
import { ANTHROPIC } from "../../../src/backends/anthropic/definition.ts"
import { apiBackend } from "../../../src/backends/api/backend.ts"
import { answerOf, failureOf, KEY } from "./agent.ts"

const IDLE_MS = 200
const START = { type: "message_start", message: { usage: {} } }
const THINKING = { type: "content_block_start", index: 0, content_block: { type: "thinking", thinking: "" } }
const thought = (thinking) => ({ type: "content_block_delta", index: 0, delta: { type: "thinking_delta", thinking } })
const ENDING = [
  {
    type: "content_block_start",
    index: 1,
    content_block: { type: "tool_use", id: "1", name: "finish", input: { summary: "Done." } },
  },
  { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: {} },
  { type: "message_stop" },
]

/** Runs a reviewer against a server that sends these events, with a short pause after each. */
async function runAgainst(events, idle = IDLE_MS) {
  async function* stream() {
    for (const event of events) {
      yield `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`
      await Bun.sleep(IDLE_MS / 10)
    }
  }
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(stream(), { headers: { "content-type": "text/event-stream" } }),
  })
  const endpoint = { baseUrl: server.url.origin, credential: { variable: "ANTHROPIC_API_KEY", value: KEY } }
  const backend = apiBackend({ name: "api", definition: ANTHROPIC, endpoint, timing: { idle, backOff: 1 } })
  const [usage, caveats] = [[], []]
  const call = { key: "k", role: "skeptic", produces: "findings", root: "/", hidden: [] }
  const result = await backend.run(
    { ...call, system: "Be exact.", shared: ["The plan."], instructions: "Role: skeptic" },
    {
      signal: new AbortController().signal,
      onActivity() {},
      onUsage: (billed) => usage.push(billed),
      onCaveat: (text) => caveats.push(text),
      budget: () => 10,
    },
  )
  await server.stop(true)
  return { result, usage, caveats }
}

test("a stream of only pings times out", async () => {
  const { result } = await runAgainst([START, ...Array(1000).fill({ type: "ping" })])
  expect(failureOf(result).message).toContain("timed out")
})

test("thinking that shows no text may outlast that deadline", async () => {
  const { result } = await runAgainst([START, THINKING, ...Array(80).fill(thought("")), ...ENDING])
  expect(answerOf(result).summary).toBe("Done.")
})

test("thinking that never shows text times out in the end", async () => {
  const { result } = await runAgainst([START, THINKING, ...Array(1000).fill(thought(""))], IDLE_MS / 2)
  expect(failureOf(result).message).toContain("only empty output and timed out")
})

test("thinking that shows text has no deadline", async () => {
  const { result } = await runAgainst([START, THINKING, ...Array(110).fill(thought("hm")), ...ENDING], IDLE_MS / 2)
  expect(answerOf(result).summary).toBe("Done.")
})

test("a server that reports no tokens is billed by estimate, with a caveat", async () => {
  const { usage, caveats } = await runAgainst([START, ...ENDING])
  expect(usage[0].costUsd).toBeGreaterThan(0)
  expect(caveats).toEqual([expect.stringContaining("no token counts")])
})
