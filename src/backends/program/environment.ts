import type { Environment } from "../../engine/base/environment.ts"
import { pathOutside } from "../../engine/repo/programs.ts"
import { isLoopback } from "../api/network.ts"

/** The variables that tie a process to the agent that started us. Claude Code refuses to run nested in itself. */
const PARENT_AGENT_VARIABLE = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)|CODEX_THREAD_ID)$/
export const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|HEADER/i
/** Matches a value that is no secret despite its name, such as that of MAX_THINKING_TOKENS. */
const SETTING = /^(\d{1,7}|true|false)$/i

const LOOPBACK = ["localhost", "127.0.0.1", "::1"]
/**
 * A second name for CLAUDE_CODE_OAUTH_TOKEN. Claude Code withholds that variable from its hooks and MCP servers, so a
 * user who wants reviews to run on the token gives it to us under this one.
 */
export const CLAUDE_TOKEN_VARIABLE = "REVIEW_TUI_CLAUDE_TOKEN"

/**
 * Returns the variables that keep requests to this machine, and the keys in them, away from a proxy. A server's
 * address, in a variable or in `urls`, may name the machine in a rarer way, such as 127.0.0.2.
 */
export function loopbackExemption(env: Environment, urls: unknown[] = []): Environment {
  const addresses = [...urls, ...Object.keys(env).flatMap((name) => (name.endsWith("_URL") ? [env[name]] : []))]
  const named = addresses.flatMap((url) => URL.parse(String(url)) ?? []).filter(({ href }) => isLoopback(href))
  const listed = `${env.no_proxy ?? ""},${env.NO_PROXY ?? ""}`.split(/[\s,]+/).filter(Boolean)
  // A star stands for every host only when it is the whole list.
  const hosts = listed.includes("*")
    ? "*"
    : [...new Set([...listed, ...LOOPBACK, ...named.map(({ hostname }) => hostname)])].join(",")
  return { NO_PROXY: hosts, no_proxy: hosts }
}

export function childEnvironment(env: Environment, root: string): Environment {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !PARENT_AGENT_VARIABLE.test(name)))
  return {
    ...kept,
    ...loopbackExemption(env),
    CLAUDE_CODE_OAUTH_TOKEN: env.CLAUDE_CODE_OAUTH_TOKEN || env[CLAUDE_TOKEN_VARIABLE] || undefined,
    // The program runs `node`, `git` and `rg` from PATH, so the repository's folders are taken off it.
    PATH: pathOutside(env, root),
  }
}

/** Lists the values in the environment that may be credentials. */
export function environmentSecrets(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && typeof value === "string" && !SETTING.test(value) ? [value] : [],
  )
}
