import { delimiter } from "node:path"
import { oneLine } from "../../engine/text/printable.ts"
import { foldersOutside } from "./find.ts"
import type { Environment } from "./options.ts"

/** What ties a process to the agent that started us. Claude Code refuses to run nested in itself. */
const OF_PARENT_AGENT = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)|CODEX_THREAD_ID)$/
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|HEADER/i
const SHORTEST_SECRET = 8
const MAX_QUOTED = 300

export function childEnvironment(env: Environment, root?: string): Environment {
  const kept = Object.fromEntries(Object.entries(env).filter(([name]) => !OF_PARENT_AGENT.test(name)))
  // The program looks for `node`, `git` and `rg` in turn.
  return root ? { ...kept, PATH: foldersOutside(env, root).join(delimiter), PWD: root } : kept
}

/** A program's own words, fit for a message: short, on one line, and without a key that a server echoed. */
export function quoted(text: string, env: Environment): string {
  const secrets = Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && typeof value === "string" && value.trim().length >= SHORTEST_SECRET ? [value.trim()] : [],
  )
  const hidden = secrets
    .reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text)
    .replace(/\bsk-[\w*-]{8,}|\beyJ[\w.-]{20,}|(?<=Bearer )\S{8,}|(?<=:\/\/)[^\s/@]+(?=@)/g, "[hidden]")
  return oneLine(hidden).slice(0, MAX_QUOTED).replace(/\.$/, "")
}
