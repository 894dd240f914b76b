import type { ProgramStatus } from "../program/options.ts"
import { type QueryTarget, queryProgram } from "../program/query.ts"
import { customProviderOf, userConfig } from "./config.ts"

/** Asks Codex whether it is logged in and how it is billed. Nothing is sent to a model. */
export async function codexStatus(target: QueryTarget): Promise<ProgramStatus> {
  // With another provider or with CODEX_API_KEY, Codex says "not logged in" but still runs.
  const provider = customProviderOf(userConfig(target.env))
  if (provider && !provider.table.requires_openai_auth) {
    const variable = provider.table.env_key
    const loggedIn = typeof variable !== "string" || Boolean(target.env[variable])
    return { loggedIn, account: `provider ${provider.name}`, billing: "unknown price" }
  }
  if (target.env.CODEX_API_KEY) {
    return { loggedIn: true, account: "API key from CODEX_API_KEY", billing: "unknown price" }
  }
  const login = await queryProgram(target, ["login", "status"])
  // Only status 1 means logged out. Any other means that the program did not understand or did not answer.
  if (!login.ok) return { loggedIn: login.code === 1 ? false : null, account: null, billing: "subscription" }
  // Codex's output is not passed on, since it holds part of the key.
  return /API key/i.test(login.out + login.err)
    ? { loggedIn: true, account: "API key", billing: "unknown price" }
    : { loggedIn: true, account: "ChatGPT", billing: "subscription" }
}
