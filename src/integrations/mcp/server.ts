import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server"
import { version } from "../../../package.json"
import { messageOf } from "../../engine/base/errors.ts"
import { oneLine, printable } from "../../engine/base/text/printable.ts"
import type { McpCall } from "./background-requests.ts"
import { handleMessage, handleRead, handleRequest, type McpHost } from "./handlers.ts"
import type { McpReply } from "./replies.ts"
import { CONVERSATION, CONVERSATION_READ, INSTRUCTIONS, REQUEST } from "./tools.ts"

export function createServer(host: McpHost, waitMs: number): McpServer {
  const server = new McpServer({ name: "review-tui", version }, { instructions: INSTRUCTIONS })
  const agent = (): string => oneLine(server.server.getClientVersion()?.name ?? "An agent").slice(0, 40)
  server.registerTool("request", REQUEST, (input, context) =>
    respond(() => handleRequest(host, input, callOf(context, waitMs), agent())),
  )
  server.registerTool("conversation", CONVERSATION, (input) => respond(() => handleMessage(host, input)))
  server.registerTool("conversation_read", CONVERSATION_READ, (input, context) =>
    respond(() => handleRead(host, input, callOf(context, waitMs))),
  )
  return server
}

function callOf({ mcpReq }: ServerContext, waitMs: number): McpCall {
  const progressToken = mcpReq._meta?.progressToken
  let progress = 0
  return {
    signal: mcpReq.signal,
    deadline: Date.now() + waitMs,
    report(message) {
      if (progressToken === undefined || mcpReq.signal.aborted) return
      const params = { progressToken, progress: ++progress, message }
      // A failed notification is ignored. The `mcp` command notices a lost client when standard input closes.
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => {})
    },
  }
}

async function respond(work: () => McpReply | Promise<McpReply>): Promise<CallToolResult> {
  try {
    const reply = await work()
    return { structuredContent: reply, content: [{ type: "text", text: JSON.stringify(reply) }] }
  } catch (error) {
    return { isError: true, content: [{ type: "text", text: printable(messageOf(error)) }] }
  }
}
