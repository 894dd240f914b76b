import { parseJson } from "../json.ts"
import type { ProgramOptions } from "../program/options.ts"
import { queryOnce } from "../program/query.ts"
import { TOOL_SERVER } from "../program/tools.ts"
import { overrideArgs } from "./overrides.ts"

/**
 * Returns the problem if an administrator's policy makes Codex drop our MCP server. Its agents would read nothing and
 * still answer, which could pass a plan unseen. The check uses no network.
 */
export async function policyProblem(options: ProgramOptions, root: string): Promise<string | undefined> {
  const server = overrideArgs({ [`mcp_servers.${TOOL_SERVER}`]: { url: "http://127.0.0.1:0/" } })
  const { out } = await queryOnce(options, root, ["mcp", "get", TOOL_SERVER, "--json", ...server])
  if (Object(parseJson(out)).enabled !== false) return undefined
  const cause = `A policy forbids Codex the MCP server "${TOOL_SERVER}", through which its agents read the repository`
  return `${cause}. Have it allowed, or use another --backend`
}
