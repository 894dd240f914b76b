import { meter, promptOf, seal, sign, whyRefused } from "./model-rules.ts"
import { answer, type Json, type ModelCall, type Reply, type Script, verdict } from "./model-script.ts"

export * from "./model-script.ts"

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
}

const frame = (type: string, data: Json = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`

function failure({ status = 500, error, headers }: Omit<Reply, "blocks">): Response {
  const body = { type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message: "Scripted.", ...error } }
  return Response.json(body, { status, headers: { "retry-after-ms": "1", ...headers } })
}

function searchResult(found: string[] | string): Json {
  if (typeof found === "string") return { type: "web_search_tool_result_error", error_code: found }
  return found.map((url) => ({ type: "web_search_result", url, title: "A page", encrypted_content: seal(url) }))
}

/** A block's opening and its deltas. */
function partsOf(block: Json, index: number, { body, turn }: ModelCall): Json[] {
  if (typeof block === "string")
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: block },
    ]
  if ("deltas" in block) return [{ type: "text", text: "" }]
  if ("thinking" in block)
    return [
      { type: "thinking", thinking: "", signature: "" },
      { type: "thinking_delta", thinking: block.thinking },
      { type: "signature_delta", signature: sign(body, body.messages, block.thinking) },
    ]
  if ("query" in block)
    return [
      { type: "server_tool_use", id: block.id, name: "web_search", input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify({ query: block.query }) },
    ]
  if ("found" in block)
    return [{ type: "web_search_tool_result", tool_use_id: block.id, content: searchResult(block.found) }]
  if ("cites" in block)
    return [
      { type: "text", text: "" },
      { type: "citations_delta", citation: { type: "web_search_result_location", url: block.cites } },
      { type: "text_delta", text: "The page says so." },
    ]
  const json = typeof block.input === "string" ? block.input : JSON.stringify(block.input)
  return [
    { type: "tool_use", id: `toolu_${turn}_${index}`, name: block.tool, input: {} },
    ...[json.slice(0, 1), json.slice(1)].map((partial_json) => ({ type: "input_json_delta", partial_json })),
  ]
}

async function* stream(call: ModelCall, reply: Reply): AsyncGenerator<string> {
  const message = { id: "msg_scripted", type: "message", role: "assistant", model: call.body.model, content: [] }
  yield frame("message_start", {
    message: { ...message, stop_reason: null, usage: { ...call.usage, output_tokens: 1 } },
  })
  const thinking = call.body.thinking ? [{ thinking: "" }] : []
  let index = 0
  for (const block of [...thinking, () => Bun.sleep(reply.delays?.rest ?? 0), ...reply.blocks]) {
    if (typeof block === "function" || block instanceof Promise) {
      await (typeof block === "function" ? block() : block)
      continue
    }
    const [content_block, ...deltas] = partsOf(block, index, call)
    yield frame("content_block_start", { index, content_block })
    for (const delta of deltas) yield frame("content_block_delta", { index, delta })
    for await (const text of (block as Json).deltas ?? [])
      yield frame("content_block_delta", { index, delta: { type: "text_delta", text } })
    yield frame("content_block_stop", { index: index++ })
  }
  if (reply.ending === "cut") return
  if (reply.ending === "error") {
    yield frame("error", { error: { type: "overloaded_error", message: "Overloaded", ...reply.error } })
    return
  }
  const stop_reason = reply.stop ?? (reply.blocks.some((block: Json) => block.tool) ? "tool_use" : "end_turn")
  const web_search_requests = reply.blocks.filter((block: Json) => Array.isArray(block.found)).length
  const usage = { output_tokens: reply.outputTokens ?? 100, server_tool_use: { web_search_requests } }
  yield frame("message_delta", { delta: { stop_reason }, usage })
  yield frame("message_stop")
}

/**
 * A Messages API on loopback that plays scripts by role (`others` for the rest) and is as strict as the real one.
 * Past its script a reviewer finds nothing and a verifier confirms. `scripts` may be changed while it runs.
 */
export function startModel(scripts: Record<string, Script> = {}) {
  const calls: ModelCall[] = []
  const refused: string[] = []
  const cache = new Set<bigint>()
  const asked = (role: string) => calls.filter((call) => call.role === role && call.turn === 0)

  function record(body: Json, headers: Headers): ModelCall {
    const all = (type: string) => promptOf(body).filter((block) => block.type === type)
    const text = all("text").map((block) => block.text)
    const role = text.findLast((block) => /^Role: /.test(block))?.match(/^Role: (\S+)/)[1] ?? "unknown"
    const turn = body.messages.filter((message: Json) => message.role === "assistant").length
    const results = all("tool_result").map((block) => block.content)
    const nth = asked(role).length - (turn === 0 ? 0 : 1)
    const call = { role, nth, turn, body, headers, text: text.join("\n"), results: results.join("\n"), usage: {} }
    calls.push(call)
    return call
  }

  async function scripted(call: ModelCall): Promise<Reply> {
    const script = scripts[call.role] ?? scripts.others ?? []
    if (typeof script === "function") return script(call)
    return script[call.nth] ?? (call.role === "verifier" ? verdict("confirmed") : answer())
  }

  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      if (request.method !== "POST" || new URL(request.url).pathname !== "/v1/messages") return failure({ status: 404 })
      const body = await request.json()
      const why = whyRefused(body)
      if (why) {
        refused.push(why)
        return failure({ status: 400, error: { message: why } })
      }
      const call = record(body, request.headers)
      const { usage, entries } = meter(body, cache)
      const reply = await scripted(call)
      if ((reply.status ?? 200) !== 200) return failure(reply)
      const wait = reply.delays?.firstToken ?? 0
      await (typeof wait === "number" ? Bun.sleep(wait) : wait)
      call.usage = usage
      for (const entry of entries) cache.add(entry)
      const frames = ReadableStream.from(stream(call, reply)).pipeThrough(new TextEncoderStream())
      return new Response(frames, { headers: { "content-type": "text/event-stream" } })
    },
  })

  const url = `http://127.0.0.1:${server.port}`
  return {
    url,
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy-key-for-tests" },
    calls,
    asked,
    refused,
    scripts,
    // Not awaited: a script may be waiting for something that never comes.
    [Symbol.asyncDispose]: async () => void server.stop(true),
  }
}

export type Model = ReturnType<typeof startModel>
