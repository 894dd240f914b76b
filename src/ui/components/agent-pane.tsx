import { type ReactElement, useMemo } from "react"
import { printable } from "../../engine/base/text/printable.ts"
import type { Run } from "../../engine/schema/state.ts"
import type { ShownAgent } from "../state/agents.ts"
import type { OutputItem } from "../state/live.ts"
import { useLive, useView } from "../state/store.ts"
import { clock, spinner } from "../text/format.ts"
import { paragraph, type Size, wrap } from "../text/layout.ts"
import { accent, bad, dim, good, plain, type Style, warning } from "../text/style.ts"
import { innerSize, Panel } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

const CUT_STEP = 512

const OUTPUT_STYLES: Record<OutputItem["kind"], Style> = {
  text: plain,
  thinking: dim,
  tool: accent,
  found: warning,
  notice: bad,
}

export function agentLabel({ name, status, result, pane }: ShownAgent, now: number, showsTime = true): string {
  const time = pane && showsTime ? dim(` ${clock((pane.endedAt ?? now) - pane.startedAt)}`) : ""
  if (status === "running") return `${name} ${accent(spinner(now))}${time}`
  // A script is expected to fail before its fix, so a tick beside its result would mislead.
  if (pane?.call.job === "reproduce") return `${name} ${result}${time}`
  if (status === "done") return `${name} ${good("✓")} ${result}${time}`
  return status === "failed" ? `${name} ${bad("✗ failed")}` : dim(`${name} ${result || "waiting"}`)
}

export function AgentPane({ agent, focused, ...size }: Size & { agent: ShownAgent; focused: boolean }): ReactElement {
  const { run, zoomed } = useView()
  const now = useLive((live) => live.now)
  const { key, pane, status } = agent
  const { width, height } = innerSize(size)
  const lines = useMemo(
    () => lastRows(run, { key, pane, status }, { width, height: zoomed ? Number.POSITIVE_INFINITY : height }),
    [run, key, pane, status, width, height, zoomed],
  )
  const panel = { ...size, focused, title: agentLabel(agent, now) }
  if (!zoomed) return <Panel {...panel} lines={lines} />
  return <ScrollPanel {...panel} region="agents" start={lines.length} lines={lines} />
}

/** Returns the last rows of an agent's output. It wraps from the end, so that rows out of sight cost nothing. */
function lastRows(
  run: Run,
  { key, pane, status }: Pick<ShownAgent, "key" | "pane" | "status">,
  { width, height }: Size,
): string[] {
  let rows = [
    ...paragraph(run.answers[key]?.summary ?? "", width, good),
    ...paragraph(run.failures[key]?.message ?? "", width, bad),
  ]
  for (const { kind, text } of pane?.entries.toReversed() ?? []) {
    const lines = endOf(text, width * height).split("\n")
    for (const line of lines.reverse()) {
      if (rows.length >= height) return rows.slice(-height)
      if (line.trim() === "") continue
      const wrapped = wrap(printable(line).toWellFormed(), width).slice(-height)
      rows = [...wrapped.map(OUTPUT_STYLES[kind]), ...rows]
    }
  }
  return rows.length === 0 && status === "running" ? [dim("waiting for the model…")] : rows.slice(-height)
}

/**
 * Returns at least the last `length` characters. The cut moves in steps, so that lines do not reflow with each delta.
 */
function endOf(text: string, length: number): string {
  return text.slice(Math.max(0, Math.floor((text.length - length) / CUT_STEP) * CUT_STEP))
}
