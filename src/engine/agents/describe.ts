import type { BackendInfo } from "../schema/backend.ts"
import { DEFAULT_MAX_COST_USD } from "../schema/settings.ts"

/** Names the back ends in use, such as `api sonnet-5-6 + codex`. A second model on the same one is named by its id. */
export function backendLabel({ name, model, others = [] }: BackendInfo): string {
  const short = (id: string): string => id.replace(/^claude-/, "")
  const more = others.map((other) => (other.name === name ? short(other.model) : other.name))
  return [`${name} ${short(model)}`, ...new Set(more)].join(" + ")
}

/** Says why a back end's use does not count towards the spend limit. It is undefined if the use counts. */
export function whyUncounted({ name, model, billing, isCounted }: BackendInfo): string | undefined {
  if (isCounted ?? billing === "per token") return undefined
  if (billing === "free") return `${model} on ${name} is free`
  if (billing === "subscription") return `${name} runs on a subscription, and no cost is counted for ${model}`
  return `no price is known for ${model} on ${name}`
}

/** Warns that the spend limit cannot stop a back end. On a subscription, only a user who has set a limit is told. */
export function spendLimitWarning(info: BackendInfo, maxCost: number): string | undefined {
  const isMoot = info.billing === "free" || (info.billing === "subscription" && maxCost === DEFAULT_MAX_COST_USD)
  const why = isMoot ? undefined : whyUncounted(info)
  return why && `The spend limit (--max-cost) cannot hold: ${why}.`
}

export function billingLabel({ billing, others = [] }: BackendInfo): string {
  return [...new Set([billing, ...others.map((other) => other.billing)])].join(" + ")
}
