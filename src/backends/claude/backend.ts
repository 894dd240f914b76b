import type { Backend } from "../../engine/schema/backend.ts"
import { findModel } from "../anthropic/models.ts"
import { isPaid } from "../price.ts"
import { programBackend } from "../program/backend.ts"
import type { ProgramOptions } from "../program/options.ts"
import { modelFor, userSettings } from "./user-settings.ts"

const METERED = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/

export function claudeBackend(options: ProgramOptions): Backend {
  const settings = userSettings(options.env)
  const isMetered = Object.entries(options.env).some(([name, value]) => value && METERED.test(name))
  return programBackend(
    options,
    (_role, size = "standard") => {
      const model = modelFor(options, settings, size)
      const billing = options.billing?.() ?? (isMetered ? "per token" : "subscription")
      const { price, contextTokens } = findModel(model, size)
      return { name: "claude", model, billing, contextTokens, isCounted: isPaid(options.price ?? price) }
    },
    async () => (await import("./adapter.ts")).CLAUDE,
    (size = "standard") => findModel(options.model ?? null, size).price,
  )
}
