import type { Backend, BackendInfo } from "../../engine/agents/backend.ts"
import { programBackend } from "../program/backend.ts"
import type { ProgramOptions } from "../program/options.ts"
import { providerOf, userConfig } from "./config.ts"

export function codexBackend(options: ProgramOptions): Backend {
  const config = userConfig(options.env)
  const usual = config instanceof Error || typeof config.model !== "string" ? "default model" : config.model
  const isMetered = options.billing
    ? options.billing !== "subscription"
    : Boolean(options.env.CODEX_API_KEY || providerOf(config) || options.price)
  const metered = options.price ? "per token" : "unknown price"
  const billing = isMetered ? metered : "subscription"
  const info: BackendInfo = { name: "codex", model: options.model ?? usual, billing, contextTokens: null }
  return programBackend(
    options,
    () => info,
    async () => (await import("./dialect.ts")).CODEX,
  )
}
