import type { Status } from "../engine/rules/outcome.ts"
import type { Severity } from "../engine/schema/severity.ts"
import type { Tone } from "./blocks.ts"

export const STATUS_TONES: Record<Status, Tone> = {
  passed: "good",
  conditional: "good",
  clean: "good",
  blocked: "bad",
  paused: "warn",
  unreviewed: "warn",
  error: "bad",
}

export const SEVERITY_TONES: Record<Severity, Tone> = { blocker: "bad", major: "warn", minor: "strong", nit: "faint" }

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000)
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

export function pathAndLine(path: string, line: number | null): string {
  return line === null ? path : `${path}:${line}`
}
