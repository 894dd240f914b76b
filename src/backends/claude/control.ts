import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/server"
import type { ProgramOptions } from "../program/options.ts"
import { queryOnce } from "../program/query.ts"
import { type ProgramTools, TOOL_SERVER } from "../program/tools.ts"
import type { ControlRequest } from "./events.ts"

/** The name by which Claude Code's model calls `run_command`. */
export const COMMAND_TOOL = `mcp__${TOOL_SERVER}__run_command`
export const CONTROL_ARGS = [
  ...["--input-format", "stream-json"],
  ...["--mcp-config", JSON.stringify({ mcpServers: { [TOOL_SERVER]: { type: "sdk", name: TOOL_SERVER } } })],
]
export const NO_COMMAND_TOOL =
  "Claude Code did not take the run_command tool, so its agents only read. Update it, or check that no policy forbids MCP servers."

/** Says whether this Claude Code, or the wrapper that stands for it, reads messages on standard input as it runs. */
export async function hasControlChannel(options: ProgramOptions, root: string): Promise<boolean> {
  return (await queryOnce(options, root, ["--help"])).out.includes("--input-format")
}

/**
 * Carries the prompt and MCP messages over the standard input and output of one Claude Code process, as its Agent SDK
 * does. This is the only kind of MCP server that `--safe-mode` keeps.
 */
export class ControlChannel {
  readonly input: ReadableStream<Uint8Array>
  private writer: ReadableStreamDefaultController<Uint8Array> | undefined
  /** The control request that waits for each MCP request's reply. */
  private readonly waiting = new Map<unknown, string>()
  private readonly connected: Promise<void>
  private readonly transport: Transport = {
    start: async () => {},
    close: async () => {},
    send: async (message) => {
      const request = "method" in message ? undefined : this.waiting.get(message.id)
      if (request) this.reply(request, message)
    },
  }

  constructor(tools: ProgramTools, prompt: string) {
    this.input = new ReadableStream({
      start: (controller) => {
        this.writer = controller
      },
      cancel: () => {
        this.writer = undefined
      },
    })
    this.connected = tools.server([]).then((server) => server.connect(this.transport))
    this.write({ type: "user", message: { role: "user", content: prompt } })
  }

  /**
   * Answers a control request. Claude Code waits for an answer to each, even to one that only carries a notification.
   */
  async take({ request_id, request: { subtype, message } }: ControlRequest): Promise<void> {
    if (subtype !== "mcp_message" || !message) {
      const response = { subtype: "error", request_id, error: "Not supported." }
      return this.write({ type: "control_response", response })
    }
    await this.connected
    if ("method" in message && "id" in message) this.waiting.set(message.id, request_id)
    else this.reply(request_id, { jsonrpc: "2.0", id: 0, result: {} })
    this.transport.onmessage?.(message)
  }

  /** Ends the input, which lets Claude Code exit. */
  close(): void {
    this.writer?.close()
    this.writer = undefined
  }

  private reply(request_id: string, mcp_response: JSONRPCMessage): void {
    this.write({ type: "control_response", response: { subtype: "success", request_id, response: { mcp_response } } })
  }

  private write(message: object): void {
    this.writer?.enqueue(Buffer.from(`${JSON.stringify(message)}\n`))
  }
}
