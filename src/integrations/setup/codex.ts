import { homedir } from "node:os"
import { join } from "node:path"
import { stringify } from "smol-toml"
import { z } from "zod"
import type { Environment } from "../../engine/base/environment.ts"
import { messageOf } from "../../engine/base/errors.ts"
import { parseToml } from "../../engine/base/text/toml.ts"
import type { SettingsFile } from "./settings-file.ts"
import { SERVER_NAME, serverArguments } from "./settings-file.ts"

/** The variables that Codex must pass to the server. Only their names are written to the file, never their values. */
const PASSED_ON = [
  ...["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_PROFILE"],
  ...["CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "TMUX", "TMUX_PANE"],
]
const Config = z.looseObject({ mcp_servers: z.record(z.string(), z.looseObject({})).optional() })
type TomlTable = Record<string, unknown>

/** The edit to Codex's configuration that registers `command` as an MCP server or, without one, removes it. */
export function codexFiles(env: Environment, command: string[] | undefined): SettingsFile[] {
  const path = join(env.CODEX_HOME || join(env.HOME || homedir(), ".codex"), "config.toml")
  return [{ path, edit: (text) => withServer(text, command) }]
}

function withServer(text: string, command: string[] | undefined): string {
  const before = read(text)
  // Without `required`, Codex may begin before the tools are there.
  const defaults = { required: true, env_vars: PASSED_ON }
  const start = command && serverArguments(command, before.ours?.args)
  const wanted = start && { ...start, ...defaults, ...before.ours, ...start }
  if (Bun.deepEquals(before.ours, wanted)) return text

  const newline = text.includes("\r\n") ? "\r\n" : "\n"
  const others = withoutOurTables(text)
  const gap = others === "" ? "" : newline.repeat(others.endsWith("\n") ? 1 : 2)
  const edited = wanted
    ? others + gap + stringify({ mcp_servers: { [SERVER_NAME]: wanted } }).replaceAll("\n", newline)
    : others
  // The edit works on lines to keep comments and layout, so the result is parsed to check that nothing else changed.
  const isRight = isToml(edited) && Bun.deepEquals(read(edited), { ...before, ours: wanted })
  if (!isRight) throw new Error(`its servers are not written as tables such as [mcp_servers.${SERVER_NAME}]`)
  return edited
}

function read(text: string): { ours: TomlTable | undefined; servers: TomlTable; rest: TomlTable } {
  let value: unknown
  try {
    value = parseToml(text, "config.toml")
  } catch (error) {
    throw new Error(`it is not TOML (${messageOf(error)})`)
  }
  const { data } = Config.safeParse(value)
  if (!data) throw new Error("mcp_servers has an unexpected form")
  const { mcp_servers: { [SERVER_NAME]: ours, ...servers } = {}, ...rest } = data
  return { ours, servers, rest }
}

function isToml(text: string): boolean {
  try {
    return parseToml(text, "config.toml") !== undefined
  } catch {
    return false
  }
}

function withoutOurTables(text: string): string {
  const header = new RegExp(`^\\s*\\[\\s*mcp_servers\\s*\\.\\s*["']?${SERVER_NAME}["']?\\s*[.\\]]`)
  return text.split(/^(?=[ \t]*\[)/m).reduce((kept, table) => {
    if (!header.test(table)) return kept + table
    // Comments at the end of our table belong to the next table, and are kept.
    const tail = /\n((?:[ \t]*(?:#.*)?\r?\n)*)$/.exec(table)?.[1] ?? ""
    return kept.replace(/(?<=\n)\r?\n$/, "") + (kept === "" ? tail.trimStart() : tail)
  }, "")
}
