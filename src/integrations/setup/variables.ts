import { customProviderOf, type TomlTable, tableOf } from "../../backends/codex/config.ts"
import { CLAUDE_TOKEN_VARIABLE } from "../../backends/program/environment.ts"
import { PROVIDERS } from "../../backends/providers.ts"
import type { Environment } from "../../engine/base/environment.ts"

/** The variables that a review may need, besides each provider's key and address. */
const USUAL = [
  "XDG_CONFIG_HOME XDG_STATE_HOME TMUX TMUX_PANE",
  "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy",
  "NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA SSL_CERT_FILE SSL_CERT_DIR CODEX_CA_CERTIFICATE",
  "ANTHROPIC_AUTH_TOKEN ANTHROPIC_PROFILE ANTHROPIC_CUSTOM_HEADERS ANTHROPIC_MODEL",
  "ANTHROPIC_DEFAULT_HAIKU_MODEL ANTHROPIC_DEFAULT_SONNET_MODEL ANTHROPIC_DEFAULT_OPUS_MODEL",
  `CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_TOKEN ${CLAUDE_TOKEN_VARIABLE} CLAUDE_CODE_USE_BEDROCK CLAUDE_CODE_USE_VERTEX`,
  "CODEX_HOME CODEX_API_KEY OPENAI_CUSTOM_HEADERS GOOGLE_API_KEY",
  "AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN",
  "GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_PROJECT GOOGLE_CLOUD_LOCATION CLOUD_ML_REGION ANTHROPIC_VERTEX_PROJECT_ID",
].flatMap((names) => names.split(" "))

/** Matches the rarer settings of the same vendors. These are passed on only if they are set when `setup` runs. */
const OF_A_VENDOR =
  /^(ANTHROPIC|AWS|GEMINI|GOOGLE|OLLAMA|OPENAI|OPENROUTER|VERTEX|CLAUDE_CODE_(USE|SKIP|CLIENT))_|^CLOUDSDK_CONFIG$/

/**
 * Names the variables that Codex must pass to our server, since it passes on almost none by itself. `keyVariables` are
 * those that review-tui's own configuration names.
 */
export function variablesToPass(env: Environment, codexConfig: TomlTable, keyVariables: string[]): string[] {
  const ofProviders = [...PROVIDERS.values()].flatMap(({ keyVariable, addressVariable, detectedBy = [] }) => [
    keyVariable,
    addressVariable,
    ...detectedBy,
  ])
  const { env_key, env_http_headers } = customProviderOf(codexConfig)?.table ?? {}
  const ofCodex = [env_key, ...Object.values(tableOf(env_http_headers))].filter((name) => typeof name === "string")
  const present = Object.keys(env).filter((name) => env[name] && OF_A_VENDOR.test(name))
  return [...new Set([...ofProviders, ...USUAL, ...ofCodex, ...keyVariables, ...present.sort()])]
}
