import { type Asked, ask, versionOf } from "../program/ask.ts"
import type { ProgramOptions, ProgramStatus } from "../program/options.ts"
import { providerOf, userConfig } from "./config.ts"

/** Asks Codex itself, and sends nothing to a model. */
export async function codexStatus(asked: Asked & Pick<ProgramOptions, "price">): Promise<ProgramStatus> {
  const [version, login] = await Promise.all([versionOf(asked), ask(asked, ["login", "status"])])
  const metered = asked.price ? "per token" : "unknown price"
  // Codex says "not logged in" of both of these, and runs all the same.
  const provider = providerOf(userConfig(asked.env))
  if (provider && !provider.table.requires_openai_auth) {
    const variable = provider.table.env_key
    const loggedIn = typeof variable !== "string" || Boolean(asked.env[variable])
    return { version, loggedIn, account: `provider ${provider.name}`, billing: metered }
  }
  if (asked.env.CODEX_API_KEY) {
    return { version, loggedIn: true, account: "API key from CODEX_API_KEY", billing: metered }
  }
  if (!login.ok) return { version, loggedIn: false, account: null, billing: "subscription" }
  // Its own words are not passed on: they hold part of the key.
  return /API key/i.test(login.out + login.err)
    ? { version, loggedIn: true, account: "API key", billing: metered }
    : { version, loggedIn: true, account: "ChatGPT", billing: "subscription" }
}
