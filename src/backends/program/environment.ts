import type { Environment } from "../../engine/base/environment.ts"
import { pathOutside } from "../../engine/repo/programs.ts"

/** The variables that tie a process to the agent that started us. Claude Code refuses to run nested in itself. */
const PARENT_AGENT_VARIABLE = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)|CODEX_THREAD_ID)$/
export const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|HEADER/i
/** Matches a value that is no secret despite its name, such as that of MAX_THINKING_TOKENS. */
const SETTING = /^(\d{1,7}|true|false)$/i

export function childEnvironment(env: Environment, root: string): Environment {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !PARENT_AGENT_VARIABLE.test(name)))
  // The program runs `node`, `git` and `rg` from PATH, so the repository's folders are taken off it.
  return { ...kept, PATH: pathOutside(env, root) }
}

/** Lists the values in the environment that may be credentials. */
export function environmentSecrets(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && typeof value === "string" && !SETTING.test(value) ? [value] : [],
  )
}
