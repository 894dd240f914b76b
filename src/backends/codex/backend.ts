import type { Backend, BackendInfo } from "../../engine/schema/backend.ts"
import { isPaid } from "../price.ts"
import { programBackend } from "../program/backend.ts"
import type { ProgramOptions } from "../program/options.ts"
import { customProviderOf, userConfig } from "./config.ts"

export function codexBackend(options: ProgramOptions): Backend {
  const config = userConfig(options.env)
  const usual = config instanceof Error || typeof config.model !== "string" ? "default model" : config.model
  const isCounted = isPaid(options.price)
  const metered = options.price ? (isCounted ? "per token" : "free") : "unknown price"
  const describe = (): BackendInfo => {
    const told = options.billing?.()
    const isMetered = told
      ? told !== "subscription"
      : options.env.CODEX_API_KEY || customProviderOf(config) || options.price
    const billing = isMetered ? metered : "subscription"
    return { name: "codex", model: options.model ?? usual, billing, contextTokens: null, isCounted }
  }
  return programBackend(options, describe, async () => (await import("./adapter.ts")).CODEX)
}
