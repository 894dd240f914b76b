import type { Json } from "../../test/support/model-script.ts"

/** Text, a tool call, the structured answer, or a content block or output item in the API's own shape. */
export type Step = string | { tool: string; input: Json } | { answer: Json } | { raw: Json }

/** Calls one of the tools that review-tui serves. */
export const ours = (name: string, input: Json): Step => ({ tool: `mcp__repository__${name}`, input })
/** Reads a file by its absolute path, in the way of each program. */
export const reads = (agent: string, path: string): Step =>
  agent === "claude" ? { tool: "Read", input: { file_path: path } } : ours("read_file", { path })

const frame = (type: string, data: Json = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`
const newId = (prefix: string) => `${prefix}_${crypto.randomUUID().replaceAll("-", "")}`

function messagesBlock(step: Step): Json[] {
  if (typeof step === "string") {
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: step },
    ]
  }
  if ("raw" in step) return [step.raw]
  const [name, input] = "answer" in step ? ["StructuredOutput", step.answer] : [step.tool, step.input]
  return [
    { type: "tool_use", id: newId("toolu"), name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]
}

/** A response of Anthropic's Messages API. It costs 100 output tokens. */
export function messagesStream(steps: Step[], model: string, input_tokens: number): string {
  const blocks = steps.map(messagesBlock)
  const usage = { input_tokens, output_tokens: 1 }
  const stop_reason = blocks.some(([{ type }]) => type === "tool_use") ? "tool_use" : "end_turn"
  return [
    frame("message_start", {
      message: { id: newId("msg"), type: "message", role: "assistant", model, content: [], usage },
    }),
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      frame("content_block_start", { index, content_block }),
      ...deltas.map((delta) => frame("content_block_delta", { index, delta })),
      frame("content_block_stop", { index }),
    ]),
    frame("message_delta", { delta: { stop_reason }, usage: { output_tokens: 100 } }),
    frame("message_stop"),
  ].join("")
}

function responsesItem(step: Step): Json {
  if (typeof step === "string") {
    return { type: "message", role: "assistant", id: newId("msg"), content: [{ type: "output_text", text: step }] }
  }
  if ("raw" in step) return step.raw
  if ("answer" in step) return responsesItem(JSON.stringify(step.answer))
  const [, namespace, name] = step.tool.match(/^(?:(mcp__\w+)__)?(.*)$/) ?? []
  return { type: "function_call", call_id: newId("call"), namespace, name, arguments: JSON.stringify(step.input) }
}

/** A response of OpenAI's Responses API, at the same cost. */
export function responsesStream(steps: Step[], input_tokens: number): string {
  const id = newId("resp")
  const usage = { input_tokens, output_tokens: 100, total_tokens: input_tokens + 100 }
  return [
    frame("response.created", { response: { id } }),
    ...steps.map((step) => frame("response.output_item.done", { item: responsesItem(step) })),
    frame("response.completed", { response: { id, usage } }),
  ].join("")
}
