import { z } from "zod"
import { parseJson } from "../json.ts"
import type { ProgramStatus } from "../program/options.ts"
import { type QueryTarget, queryProgram } from "../program/query.ts"

const text = z.string().nullish().catch(null)
const Login = z.object({
  loggedIn: z.boolean(),
  authMethod: text,
  apiProvider: text,
  apiKeySource: text,
  email: text,
  subscriptionType: text,
})

/** Asks Claude Code whether it is logged in and how it is billed. Nothing is sent to a model. */
export async function claudeStatus(target: QueryTarget): Promise<ProgramStatus> {
  const { out } = await queryProgram(target, ["auth", "status"])
  const login = Login.safeParse(parseJson(out)).data
  if (!login?.loggedIn) return { loggedIn: login ? false : null, account: null, billing: "subscription" }
  const cloud = login.apiProvider === "firstParty" ? null : login.apiProvider
  const key = login.apiKeySource === "none" ? null : login.apiKeySource
  if (cloud || key || target.env.ANTHROPIC_AUTH_TOKEN || /key/i.test(login.authMethod ?? "")) {
    const account = cloud ?? (key ? `API key from ${key}` : (login.authMethod ?? null))
    return { loggedIn: true, account, billing: "per token" }
  }
  const account = [login.email ?? login.authMethod, login.subscriptionType].filter(Boolean).join(", ") || null
  return { loggedIn: true, account, billing: "subscription" }
}
