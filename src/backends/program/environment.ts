import type { Environment } from "../../engine/base/environment.ts"
import { pathOutside } from "../../engine/repo/programs.ts"

/** What ties a process to the agent that started us. Claude Code refuses to run nested in itself. */
const OF_PARENT_AGENT = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)|CODEX_THREAD_ID)$/
export const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|HEADER/i
/** Such as the value of MAX_THINKING_TOKENS. */
const SETTING = /^(\d{1,7}|true|false)$/i

export function childEnvironment(env: Environment, root: string): Environment {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !OF_PARENT_AGENT.test(name)))
  // The program looks for `node`, `git` and `rg` in turn.
  return { ...kept, PATH: pathOutside(env, root) }
}

export function keysIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && typeof value === "string" && !SETTING.test(value) ? [value] : [],
  )
}
