import { unescape as percentDecoded } from "node:querystring"
import type { Environment } from "../../engine/base/environment.ts"
import { inlineToml } from "../../engine/base/text/toml.ts"
import { SECRET_NAME } from "../program/environment.ts"
import { customProviderOf, type TomlTable, tableOf } from "./config.ts"

/** The user's settings that are passed on: which model to use, and how to reach it. */
const KEPT = [
  "model",
  "model_provider",
  "model_reasoning_effort",
  "model_context_window",
  "model_catalog_json",
  "service_tier",
  "openai_base_url",
  "chatgpt_base_url",
  "cli_auth_credentials_store",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
]
const SECRET_PARAMETER = /^(code|sig|signature|auth\w*|pass|pwd)$/i

export function overrideArgs(overrides: TomlTable): string[] {
  return Object.entries(overrides).flatMap(([key, value]) =>
    value === undefined ? [] : ["-c", `${key}=${inlineToml(value)}`],
  )
}

/** Names a setting that would put a credential on the command line, if any. Codex has no variable for these. */
function exposedIn(settings: TomlTable): string | undefined {
  const isSecret = (name: string): boolean => SECRET_NAME.test(name) || SECRET_PARAMETER.test(name)
  return Object.keys(settings).find((key) => {
    if (key === "query_params") return Object.keys(tableOf(settings[key])).some(isSecret)
    const url = key.endsWith("base_url") && URL.parse(String(settings[key]))
    return url && (url.username || url.password || [...url.searchParams.keys()].some(isSecret))
  })
}

/** Moves a provider's token, headers and URL password into environment variables. */
function withoutCredentials(provider: TomlTable): { table: TomlTable; env: Environment } {
  const env: Environment = {}
  const variableFor = (secret: unknown): string => {
    const name = `REVIEW_TUI_CODEX_SECRET_${Object.keys(env).length}`
    env[name] = String(secret)
    return name
  }
  const { experimental_bearer_token: token, http_headers, ...table } = provider
  const headers = { ...tableOf(http_headers) }
  if (token) table.env_key ??= variableFor(token)
  const url = URL.parse(String(table.base_url))
  if (url?.username || url?.password) {
    const login = Buffer.from(percentDecoded(`${url.username}:${url.password}`)).toString("base64")
    if (!Object.keys(headers).some((name) => /^authorization$/i.test(name))) headers.Authorization = `Basic ${login}`
    table.base_url = Object.assign(url, { username: "", password: "" }).href
  }
  const moved = Object.entries(headers).map(([name, value]) => [name, variableFor(value)])
  if (moved.length > 0) table.env_http_headers = { ...Object.fromEntries(moved), ...tableOf(table.env_http_headers) }
  return { table, env }
}

/**
 * Splits the user's settings into command-line overrides and environment variables. Anyone on the machine can read a
 * command line, so a credential goes through the environment or is refused.
 */
export function inheritedSettings(config: TomlTable): { overrides: TomlTable; env: Environment } | Error {
  const overrides: TomlTable = Object.fromEntries(KEPT.map((key) => [key, config[key]]))
  const provider = customProviderOf(config)
  const { table, env } = withoutCredentials(provider?.table ?? {})
  const exposed = exposedIn({ ...overrides, ...table })
  if (exposed) {
    const risk = "seems to hold a credential, which anyone on this machine could read on Codex's command line"
    return new Error(`${exposed} in Codex's config.toml ${risk}. It belongs in a provider's env_key or http_headers.`)
  }
  if (provider && Object.keys(table).length > 0) overrides.model_providers = { [provider.name]: table }
  return { overrides, env }
}
