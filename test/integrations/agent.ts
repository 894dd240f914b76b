import { join } from "node:path"
import { Client } from "@modelcontextprotocol/client"
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio"
import { OVERWRITE_FIX, PLAN, story } from "../cli/story.ts"
import { ENTRY, startCli } from "../support/cli.ts"
import type { Json, Script } from "../support/model-server.ts"
import type { Files } from "../support/repo.ts"

export const REVIEW = { type: "plan_review", description: "Nightly backup", plan_path: "plan.md", auto_dispatch: true }
export const MANUAL = { ...REVIEW, auto_dispatch: false }
export const APPROVAL = { type: "plan_approval", description: "Nightly backup", plan_path: "plan.md" }
export const MENDED = PLAN.replace(OVERWRITE_FIX[1], OVERWRITE_FIX[2])

/** The story's project, with coding agents that ask for reviews of it. */
export async function agents(scripts: Record<string, Script> = {}, files: Files = {}) {
  const told = await story(scripts, files)
  const { repo, model } = told
  const clients: Client[] = []

  /** The real server, behind the official client. */
  async function connect(args: string[] = [], env: Record<string, string> = model.env, options: Json = {}) {
    const client = new Client({ name: "Test agent", version: "1" }, options)
    const transport = new StdioClientTransport({
      command: ENTRY,
      args: ["mcp", ...args],
      cwd: repo.root,
      env: { ...repo.env, ...env },
    })
    clients.push(client)
    await client.connect(transport)
    async function call(name: string, input: Json, options?: Json): Promise<Json> {
      const result: Json = await client.callTool({ name, arguments: input }, options)
      return result.isError ? { error: result.content[0].text } : result.structuredContent
    }
    return {
      client,
      call,
      request: (input: Json, options?: Json) => call("request", input, options),
      read: (conversation_id: string, since_id?: number) => call("conversation_read", { conversation_id, since_id }),
      kill: () => process.kill(transport.pid as number, "SIGKILL"),
    }
  }

  async function startHook(plan = PLAN, { args = [] as string[], env = model.env as Json, ...more }: Json = {}) {
    const planFilePath = join(repo.home, ".claude/plans", `${more.session_id ?? "backup"}.md`)
    await Bun.write(planFilePath, plan)
    const event = {
      session_id: "one",
      cwd: repo.root,
      hook_event_name: "PreToolUse",
      tool_name: "ExitPlanMode",
      tool_input: { plan, planFilePath },
      ...more,
    }
    const { child, done } = startCli(repo, ["hook", ...args], { env, stdin: JSON.stringify(event), cwd: repo.home })
    const answer = done.then(({ code, stdout, stderr }): Json => {
      if (child.signalCode) return undefined
      if (code !== 0) throw new Error(`The hook exited ${code}: ${stderr}`)
      const { hookSpecificOutput, systemMessage } = JSON.parse(stdout)
      return { ...hookSpecificOutput, systemMessage }
    })
    return { child, answer, input: event.tool_input }
  }

  return {
    ...told,
    connect,
    startHook,
    hook: async (plan?: string, more?: Json) => (await startHook(plan, more)).answer,
    async [Symbol.asyncDispose]() {
      await Promise.all(clients.map((client) => client.close()))
      await told[Symbol.asyncDispose]()
    },
  }
}
