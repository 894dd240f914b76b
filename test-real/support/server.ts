import type { Json } from "../../test/support/model-script.ts"
import { messagesStream, responsesStream, type Step } from "./wire.ts"

export interface Asked {
  /** From the last line `Role: NAME`; undefined in a conversation that is not one of our agents'. */
  role: string | undefined
  /** How many responses the conversation has had. */
  turn: number
  /** All text of the request. */
  text: string
  /** All tool results. */
  results: string
  body: Json
  headers: Headers
}

export type Script = (asked: Asked) => Step[] | Response | Promise<Step[] | Response>

function stringsIn(value: Json): string[] {
  if (typeof value === "string") return [value]
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : []
}

function read(body: Json, headers: Headers): Asked {
  const items: Json[] = body.messages ?? body.input
  const isResult = (part: Json) => /^tool_result$|_call_output$/.test(part.type)
  const isModels = (item: Json) => item?.role === "assistant" || /^reasoning$|_call$/.test(item?.type)
  const results = items.flatMap((item) => [item, item.content ?? []].flat()).filter(isResult)
  const text = stringsIn([body.system, items]).join("\n")
  return {
    role: [...text.matchAll(/^Role: (\S+)/gm)].at(-1)?.[1],
    turn: items.filter((item, at) => isModels(item) && !isModels(items[at - 1])).length,
    text,
    results: stringsIn(results.map((result) => result.content ?? result.output)).join("\n"),
    body,
    headers,
  }
}

/** Plays one script to Claude Code, over the Messages API, and to Codex, over the Responses API. */
export function startServer(script: Script) {
  const requests: Asked[] = []
  /** The input tokens that each response reports. */
  const usage = { input: 1000 }
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const api = new URL(request.url).pathname.match(/^\/v1\/(messages|responses)$/)?.[1]
      if (request.method !== "POST" || !api) return new Response("", { status: 404 })
      const asked = read(await request.json(), request.headers)
      requests.push(asked)
      const steps = await script(asked)
      if (steps instanceof Response) return steps
      const stream =
        api === "messages" ? messagesStream(steps, asked.body.model, usage.input) : responsesStream(steps, usage.input)
      return new Response(stream, { headers: { "content-type": "text/event-stream" } })
    },
  })
  return {
    url: `http://127.0.0.1:${server.port}`,
    requests,
    usage,
    // Not awaited: a script may be waiting for something that never comes.
    [Symbol.asyncDispose]: async () => void server.stop(true),
  }
}

/** An error in a shape that both APIs' clients read. */
export function refusal(status: number, error: Json, headers: Record<string, string> = {}): Response {
  return Response.json({ type: "error", error }, { status, headers })
}
