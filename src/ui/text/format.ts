import { oneLine } from "../../engine/base/text/printable.ts"
import type { Run } from "../../engine/schema/state.ts"
import { targetTitle } from "../../engine/schema/target.ts"

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"

export function spinner(now: number): string {
  return SPINNER.charAt(Math.floor(now / 125) % SPINNER.length)
}

export function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000))
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`
}

export function compact(amount: number): string {
  if (amount < 1000) return String(amount)
  return amount < 999_500 ? `${(amount / 1000).toFixed(amount < 9950 ? 1 : 0)}k` : `${(amount / 1e6).toFixed(1)}M`
}

export function percent(share: number): string {
  const rounded = Math.round(share * 100)
  return rounded === 0 ? "" : `${rounded > 0 ? "+" : ""}${rounded}%`
}

export function targetLabel(run: Run): string {
  return oneLine(targetTitle(run.target))
}

export function age(ms: number): string {
  const minutes = Math.floor(ms / 60_000)
  if (minutes < 1) return "just now"
  if (minutes < 60) return `${minutes}m ago`
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / (24 * 60))}d ago`
}
