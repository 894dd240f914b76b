// Stands in for Codex: it reads a source file and a forbidden one with the tools that it is given, and logs the results.
import { appendFileSync } from "node:fs"
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client"

const [log, forbiddenPath, ...args] = process.argv.slice(2)
const { features, mcp_servers } = Object(Bun.TOML.parse(args.filter((_, at) => args[at - 1] === "-c").join("\n")))
const { url, bearer_token_env_var } = mcp_servers.repository
const requestInit = { headers: { authorization: `Bearer ${process.env[bearer_token_env_var]}` } }
const client = new Client({ name: "test", version: "1" })
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }))
const read = (path) => client.callTool({ name: "read_file", arguments: { path } })
const [source, forbidden] = [await read("src/pay.ts"), await read(forbiddenPath)]
await client.close()
appendFileSync(log, `${JSON.stringify({ features, source, forbidden })}\n`)

const item = { type: "agent_message", text: JSON.stringify({ findings: [], summary: "Done." }) }
for (const event of [{ type: "item.completed", item }, { type: "turn.completed" }]) console.log(JSON.stringify(event))
