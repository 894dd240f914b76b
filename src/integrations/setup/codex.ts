import { join } from "node:path"
import { stringify } from "smol-toml"
import { z } from "zod"
import { codexHome, type TomlTable, tableOf, userConfig } from "../../backends/codex/config.ts"
import { messageOf } from "../../engine/base/errors.ts"
import { parseToml } from "../../engine/base/text/toml.ts"
import { inRepository } from "./repository.ts"
import type { SettingsFile, SetupRequest } from "./settings-file.ts"
import { SERVER_NAME, serverArguments } from "./settings-file.ts"
import { variablesToPass } from "./variables.ts"

const Config = z.looseObject({ mcp_servers: z.record(z.string(), z.looseObject({})).optional() })

/** The edit to Codex's configuration that registers `command` as an MCP server or, without one, removes it. */
export function codexFiles({ env, command, root, keyVariables }: SetupRequest): SettingsFile[] {
  const edit = (text: string): string =>
    withServer(text, command, variablesToPass(env, tableOf(userConfig(env)), keyVariables))
  return root
    ? inRepository(root, { path: ".codex/config.toml", edit }, command !== undefined)
    : [{ path: join(codexHome(env), "config.toml"), edit }]
}

/** Makes our entry, keeping what the user added to an earlier one. It names variables, and never holds their values. */
function entryOf(command: string[], variables: string[], earlier: TomlTable = {}): TomlTable {
  const { required, ...kept } = earlier
  const passed = Array.isArray(kept.env_vars) ? kept.env_vars : []
  // Version 0.1.0 wrote `required`, which stops Codex from starting once our path is gone, and named no proxy.
  const isUsersChoice = required !== undefined && passed.includes("HTTPS_PROXY")
  const start = serverArguments(command, kept.args)
  return { ...start, ...(isUsersChoice ? earlier : kept), ...start, env_vars: [...new Set([...passed, ...variables])] }
}

function withServer(text: string, command: string[] | undefined, variables: string[]): string {
  const before = read(text)
  const wanted = command && entryOf(command, variables, before.ours)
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
