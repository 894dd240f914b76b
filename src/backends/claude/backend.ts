import type { Backend } from "../../engine/schema/backend.ts"
import { chooseModel } from "../anthropic/models.ts"
import { programBackend } from "../program/backend.ts"
import { costs, type ProgramOptions } from "../program/options.ts"

const METERED = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY))$/

export function claudeBackend(options: ProgramOptions): Backend {
  const isMetered = Object.entries(options.env).some(([name, value]) => value && METERED.test(name))
  return programBackend(
    options,
    (_role, family) => {
      const model = options.model ?? family ?? "sonnet"
      const billing = options.billing?.() ?? (isMetered ? "per token" : "subscription")
      const { price, contextTokens } = chooseModel(model)
      return { name: "claude", model, billing, contextTokens, isCounted: costs(options.price ?? price) }
    },
    async () => (await import("./dialect.ts")).CLAUDE,
  )
}
