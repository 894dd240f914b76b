import { expect, test } from "bun:test"
import { startModel } from "./model-server.ts"

const user = (content: unknown) => ({ role: "user", content })
const afterSaying = (block: object) => ({
  messages: [user("Hi"), { role: "assistant", content: [block] }, user("More")],
})
const marked = { type: "text", text: "Hi", cache_control: { type: "ephemeral" } }

test.each([
  ["sampling", { temperature: 0 }],
  ["forced", { tool_choice: { type: "any" } }],
  ["prefill", { messages: [user("Hi"), { role: "assistant", content: "{" }] }],
  ["four", { messages: [user(Array(5).fill(marked))] }],
  ["pair up", afterSaying({ type: "tool_use", id: "1", name: "finish", input: {} })],
  ["empty", { messages: [user(" ")] }],
  ["altered", afterSaying({ type: "thinking", thinking: "", signature: "other" })],
  ["strict", { tools: [{ name: "t", strict: true, input_schema: { type: "object" } }] }],
])("the server refuses: %s", async (why, change) => {
  await using model = startModel()
  const body = JSON.stringify({ model: "claude-sonnet-5-6", stream: true, messages: [user("Hi")], ...change })
  expect((await fetch(`${model.url}/v1/messages`, { method: "POST", body })).status).toBe(400)
  expect(model.refused).toEqual([expect.stringContaining(why)])
})
