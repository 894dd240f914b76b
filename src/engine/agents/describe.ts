import type { BackendInfo } from "./backend.ts"

/** Such as `api sonnet-5-6 + codex`. Another model on the same back end is named by its id. */
export function backendLabel({ name, model, others = [] }: BackendInfo): string {
  const short = (id: string): string => id.replace(/^claude-/, "")
  const more = others.map((other) => (other.name === name ? short(other.model) : other.name))
  return [`${name} ${short(model)}`, ...new Set(more)].join(" + ")
}

export function billingLabel({ billing, others = [] }: BackendInfo): string {
  return [...new Set([billing, ...others.map((other) => other.billing)])].join(" + ")
}
