import type { Environment } from "../program/options.ts"
import { providerOf, type Table, tableOf } from "./config.ts"

/** All that is kept of the user's configuration: which model, and how to reach it. */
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

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`
  if (typeof value !== "object" || value === null) return JSON.stringify(value)
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined)
  return `{${entries.map(([key, inner]) => `${JSON.stringify(key)}=${inlineToml(inner)}`).join(",")}}`
}

export function overrideArgs(overrides: Table): string[] {
  return Object.entries(overrides).flatMap(([key, value]) =>
    value === undefined ? [] : ["-c", `${key}=${inlineToml(value)}`],
  )
}

/** Anyone on the machine can read a command line, so a provider's token and headers go by the environment. */
export function carriedOver(config: Table): { overrides: Table; env: Environment } {
  const overrides: Table = Object.fromEntries(KEPT.map((key) => [key, config[key]]))
  const env: Environment = {}
  const provider = providerOf(config)
  if (!provider || Object.keys(provider.table).length === 0) return { overrides, env }
  const variableFor = (secret: unknown): string => {
    const name = `REVIEW_TUI_CODEX_SECRET_${Object.keys(env).length}`
    env[name] = String(secret)
    return name
  }
  const { experimental_bearer_token: token, http_headers: headers, ...table } = provider.table
  if (token) table.env_key ??= variableFor(token)
  if (headers) {
    const moved = Object.entries(tableOf(headers)).map(([name, value]) => [name, variableFor(value)])
    table.env_http_headers = { ...Object.fromEntries(moved), ...tableOf(table.env_http_headers) }
  }
  return { overrides: { ...overrides, model_providers: { [provider.name]: table } }, env }
}
