import { type Asked, ask } from "../program/ask.ts"
import type { ProgramStatus } from "../program/options.ts"
import { providerOf, userConfig } from "./config.ts"

/** Asks Codex itself, and sends nothing to a model. */
export async function codexStatus(asked: Asked): Promise<ProgramStatus> {
  // Codex says "not logged in" of both of these, and runs all the same.
  const provider = providerOf(userConfig(asked.env))
  if (provider && !provider.table.requires_openai_auth) {
    const variable = provider.table.env_key
    const loggedIn = typeof variable !== "string" || Boolean(asked.env[variable])
    return { loggedIn, account: `provider ${provider.name}`, billing: "unknown price" }
  }
  if (asked.env.CODEX_API_KEY) {
    return { loggedIn: true, account: "API key from CODEX_API_KEY", billing: "unknown price" }
  }
  const login = await ask(asked, ["login", "status"])
  // Any status but 1 is that of a program that did not understand, or did not answer.
  if (!login.ok) return { loggedIn: login.code === 1 ? false : null, account: null, billing: "subscription" }
  // Its own words are not passed on: they hold part of the key.
  return /API key/i.test(login.out + login.err)
    ? { loggedIn: true, account: "API key", billing: "unknown price" }
    : { loggedIn: true, account: "ChatGPT", billing: "subscription" }
}
