import { join } from "node:path"
import { z } from "zod"
import { homeOf } from "../../engine/base/environment.ts"
import { shellQuote } from "../../engine/base/shell-quote.ts"
import { PLAN_TOOL } from "../hook/event.ts"
import { readJson, setJson } from "./json.ts"
import { inRepository } from "./repository.ts"
import type { SettingsFile, SetupRequest } from "./settings-file.ts"
import { SERVER_NAME, serverArguments } from "./settings-file.ts"

/** The status that Claude Code shows while the hook runs. It also identifies our hook, whatever its path. */
const STATUS = "review-tui is reviewing the plan"
/**
 * The hook's time limit, long enough for triage. The hook answers a little sooner, so that it can explain a time-out.
 */
const SECONDS = { timeout: 3600, wait: 3540 }

const Hook = z.looseObject({ command: z.unknown().optional(), statusMessage: z.unknown().optional() })
type Hook = z.infer<typeof Hook>
const Groups = z.array(z.looseObject({ hooks: z.array(Hook).optional() })).optional()
const ClaudeSettings = z.object({ hooks: z.looseObject({ PreToolUse: Groups, PermissionRequest: Groups }).optional() })
const ClaudeState = z.object({ mcpServers: z.record(z.string(), z.looseObject({})).optional() })

/** The edits to Claude Code's settings that register `command` as hook and MCP server or, without one, remove both. */
export function claudeFiles({ env, command, root }: SetupRequest): SettingsFile[] {
  const home = homeOf(env)
  const folder = env.CLAUDE_CONFIG_DIR
  const edit = (text: string): string => (command ? withHook(text, command) : withoutHook(text))
  return [
    ...(root
      ? inRepository(root, { path: ".claude/settings.local.json", edit }, command !== undefined)
      : [{ path: join(folder || join(home, ".claude"), "settings.json"), edit }]),
    { path: join(folder || home, ".claude.json"), edit: (text) => withServer(text, command, root) },
  ]
}

function isOurs({ command, statusMessage }: Hook): boolean {
  return statusMessage === STATUS || /(^|[\s/])review-tui['"]? hook(\s|$)/.test(String(command))
}

function findHook(text: string): { hook: Hook; path: (string | number)[]; sizes: number[] } | undefined {
  const { hooks: events = {} } = readJson(text, ClaudeSettings)
  for (const event of ["PreToolUse", "PermissionRequest"] as const) {
    const groups = events[event] ?? []
    for (const [group, { hooks = [] }] of groups.entries()) {
      const hook = hooks.find(isOurs)
      const sizes = [Object.keys(events).length, groups.length, hooks.length]
      if (hook) return { hook, path: ["hooks", event, group, "hooks", hooks.indexOf(hook)], sizes }
    }
  }
  return undefined
}

/**
 * Adds our hook, or updates its command and keeps the user's flags and variables. PreToolUse is used because it delays
 * Claude Code's own dialog until the review is over, whereas PermissionRequest shows it at once.
 */
function withHook(text: string, command: string[]): string {
  const found = findHook(text)
  const line = `${command.map(shellQuote).join(" ")} hook`
  if (!found) {
    const hook = {
      type: "command",
      command: `${line} --wait ${SECONDS.wait}`,
      timeout: SECONDS.timeout,
      statusMessage: STATUS,
    }
    return setJson(text, ["hooks", "PreToolUse", -1], { matcher: PLAN_TOOL, hooks: [hook] })
  }
  const ownFlags = /^.* hook( .*)?$/.exec(String(found.hook.command))?.[1] ?? ""
  const ownVariables = /^(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])* +)*/.exec(String(found.hook.command))?.[0] ?? ""
  const wanted = ownVariables + line + ownFlags
  if (found.hook.command === wanted) return text
  return setJson(setJson(text, [...found.path, "command"], wanted), [...found.path, "statusMessage"], STATUS)
}

function withoutHook(text: string): string {
  const found = findHook(text)
  if (!found) return text
  // Remove the outermost group, event or `hooks` object that held nothing but our hook.
  const [events, groups, hooks] = found.sizes.map((size) => size > 1)
  const depth = hooks ? 5 : groups ? 3 : events ? 2 : 1
  return withoutHook(setJson(text, found.path.slice(0, depth), undefined))
}

function withServer(text: string, command: string[] | undefined, root: string | undefined): string {
  const owner = root
    ? readJson(text, z.object({ projects: z.object({ [root]: ClaudeState.optional() }).optional() })).projects?.[root]
    : readJson(text, ClaudeState)
  const servers = owner?.mcpServers ?? {}
  const present = servers[SERVER_NAME]
  const path = [...(root ? ["projects", root] : []), "mcpServers", SERVER_NAME]
  if (!command)
    return present ? setJson(text, Object.keys(servers).length > 1 ? path : path.slice(0, -1), undefined) : text
  const wanted = { ...present, type: "stdio", ...serverArguments(command, present?.args) }
  if (!present) return setJson(text, path, wanted)
  return Object.entries(wanted).reduce(
    (edited, [key, value]) => (Bun.deepEquals(present[key], value) ? edited : setJson(edited, [...path, key], value)),
    text,
  )
}
