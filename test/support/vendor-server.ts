import { crc32 } from "node:zlib"
import type { Json } from "./model-script.ts"

/** What a model does in one response, in no protocol's words. */
export interface Turn {
  calls: [name: string, input: object][]
  ending?: "whole" | "cut" | "output-limit" | "refused"
}

export interface VendorRequest {
  path: string
  headers: Headers
  body: Json
  /** The whole body, for looking up a text wherever the protocol puts it. */
  text: string
}

export const SIGNATURE = "signature-of-the-reasoning"
export const DONE: Turn = { calls: [["finish", { summary: "Sound." }]] }

export const sse = (chunks: Json[]) =>
  new Response(
    chunks.map((chunk) => `${chunk.type ? `event: ${chunk.type}\n` : ""}data: ${JSON.stringify(chunk)}\n\n`).join(""),
    { headers: { "content-type": "text/event-stream" } },
  )

export const chatDelta = (delta: Json, finish_reason: string | null = null) => ({ choices: [{ delta, finish_reason }] })

// Every protocol counts 1,000 tokens of prompt, of which 600 were cached, and 200 of output.
function chat({ calls, ending = "whole" }: Turn): Json[] {
  const pieces = calls.flatMap(([name, input], index) => [
    { index, id: `call_${index}`, function: { name, arguments: "{" } },
    { index, function: { arguments: JSON.stringify(input).slice(1) } },
  ])
  const said = [
    chatDelta({ reasoning_content: SIGNATURE }),
    ...pieces.map((piece) => chatDelta({ tool_calls: [piece] })),
  ]
  if (ending === "cut") return said
  const reason = { whole: "tool_calls", "output-limit": "length", refused: "content_filter" }[ending]
  const usage = { prompt_tokens: 1000, completion_tokens: 200, prompt_tokens_details: { cached_tokens: 600 } }
  return [...said, chatDelta({}, reason), { choices: [], usage }]
}

function responses({ calls, ending = "whole" }: Turn): Json[] {
  const output = [
    { type: "reasoning", id: "rs_1", summary: [], encrypted_content: SIGNATURE },
    ...calls.map(([name, input], at) => {
      return { type: "function_call", call_id: `call_${at}`, name, arguments: JSON.stringify(input) }
    }),
  ]
  const said = [{ type: "response.created" }, ...output.map((item) => ({ type: "response.output_item.done", item }))]
  if (ending === "cut") return said
  const status = ending === "whole" ? "completed" : "incomplete"
  const reason = { whole: undefined, "output-limit": "max_output_tokens", refused: "content_filter" }[ending]
  const usage = { input_tokens: 1000, output_tokens: 200, input_tokens_details: { cached_tokens: 600 } }
  return [...said, { type: `response.${status}`, response: { status, output, usage, incomplete_details: { reason } } }]
}

function gemini({ calls, ending = "whole" }: Turn): Json[] {
  const parts = calls.map(([name, args], at) => ({
    functionCall: { name, args },
    thoughtSignature: at ? undefined : SIGNATURE,
  }))
  const said = [{ candidates: [{ content: { role: "model", parts: [{ text: "Hm.", thought: true }, ...parts] } }] }]
  if (ending === "cut") return said
  const finishReason = { whole: "STOP", "output-limit": "MAX_TOKENS", refused: "SAFETY" }[ending]
  const counts = {
    promptTokenCount: 1000,
    cachedContentTokenCount: 600,
    candidatesTokenCount: 50,
    thoughtsTokenCount: 150,
  }
  return [...said, { candidates: [{ finishReason }], usageMetadata: counts }]
}

function messages({ calls, ending = "whole" }: Turn): Json[] {
  const blocks = [
    { type: "thinking", thinking: "", signature: SIGNATURE },
    ...calls.map(([name, input], at) => ({ type: "tool_use", id: `call_${at}`, name, input })),
  ]
  const said = [
    { type: "message_start", message: { usage: { input_tokens: 400, cache_read_input_tokens: 600 } } },
    ...blocks.map((content_block, index) => ({ type: "content_block_start", index, content_block })),
  ]
  if (ending === "cut") return said
  const stop_reason = { whole: "tool_use", "output-limit": "max_tokens", refused: "refusal" }[ending]
  return [
    ...said,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 200 } },
    { type: "message_stop" },
  ]
}

/** Wraps an event in AWS's binary framing: two lengths, a checksum, the headers, the payload and another checksum. */
function awsFrame(event: Json): Buffer {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex")
  const header = (name: string, value: string) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)])
  const headers = Buffer.concat([header(":event-type", "chunk"), header(":message-type", "event")])
  const payload = Buffer.from(JSON.stringify({ bytes: Buffer.from(JSON.stringify(event)).toString("base64") }))
  const lengths = Buffer.concat([word(16 + headers.length + payload.length), word(headers.length)])
  const frame = Buffer.concat([lengths, word(crc32(lengths)), headers, payload])
  return Buffer.concat([frame, word(crc32(frame))])
}

const AWS_STREAM = { headers: { "content-type": "application/vnd.amazon.eventstream" } }
const PROTOCOLS: [RegExp, (turn: Turn) => Response][] = [
  [/\/v1\/chat\/completions$/, (turn) => sse(chat(turn))],
  [/\/v1\/responses$/, (turn) => sse(responses(turn))],
  [/:streamGenerateContent$/, (turn) => sse(gemini(turn))],
  [/:streamRawPredict$|\/v1\/messages$/, (turn) => sse(messages(turn))],
  [/\/invoke-with-response-stream$/, (turn) => new Response(Buffer.concat(messages(turn).map(awsFrame)), AWS_STREAM)],
]

export type VendorScript = (request: VendorRequest) => Turn | Response | Promise<Response>

/** A loopback server that answers in the protocol that the request's path belongs to. */
export function startVendor(script: VendorScript = () => DONE) {
  const requests: VendorRequest[] = []
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(incoming) {
      if (incoming.method === "HEAD") return new Response()
      const text = await incoming.text()
      const body = text.startsWith("{") ? JSON.parse(text) : {}
      const request = { path: new URL(incoming.url).pathname, headers: incoming.headers, body, text }
      requests.push(request)
      const turn = await script(request)
      if (turn instanceof Response) return turn
      return (
        PROTOCOLS.find(([path]) => path.test(request.path))?.[1](turn) ?? new Response("No such path", { status: 404 })
      )
    },
  })
  return { url: server.url.origin, requests, [Symbol.asyncDispose]: async () => void server.stop(true) }
}

/** An error that asks for the shortest wait, so that retries do not slow a test. */
export const errorResponse = (status: number, body: Json) =>
  Response.json(body, { status, headers: { "retry-after-ms": "1" } })
