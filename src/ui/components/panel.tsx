import { Box, Transform } from "ink"
import type { ReactElement } from "react"
import { clip, fit, type Size } from "../text/layout.ts"
import { accent, bold, dim, type Style } from "../text/style.ts"

/**
 * Lines that are already safe and styled. They reach Ink through a transform of a placeholder, which spares it
 * measuring and wrapping them again on each frame: that was the largest part of a frame's cost.
 */
export function Lines({ lines, width }: { lines: readonly string[]; width: number }): ReactElement {
  const shown = lines.map((line) => clip(line, width))
  return (
    <Box flexShrink={0} width={width} height={shown.length}>
      <Transform transform={(_, row) => shown[row] ?? ""} accessibilityLabel={shown.join("\n")}>
        {shown.map(() => ".").join("\n")}
      </Transform>
    </Box>
  )
}

export interface PanelProps extends Size {
  title: string
  /** At the right of the top border. */
  aside?: string
  /** At the right of the bottom border. */
  footnote?: string
  focused?: boolean
  lines: readonly string[]
  /** Where `lines` begin within all that there is, for the scroll bar. */
  window?: { top: number; total: number }
}

/** The room inside a panel. */
export function inside({ width, height }: Size): Size {
  return { width: width - 4, height: height - 2 }
}

export function Panel({ title, aside = "", footnote = "", focused, lines, window, ...size }: PanelProps): ReactElement {
  const room = inside(size)
  const edge = focused ? accent : dim
  const thumb = thumbOf(window, room.height)
  const body = Array.from({ length: room.height }, (_, at) => {
    const right = at >= thumb.from && at < thumb.to ? "┃" : "│"
    return `${edge("│")} ${fit(lines[at] ?? "", room.width)} ${edge(right)}`
  })
  const top = border("╭╮", focused ? accent(bold(title)) : title, aside, size.width, edge)
  return <Lines width={size.width} lines={[top, ...body, border("╰╯", "", footnote, size.width, edge)]} />
}

function border(corners: string, title: string, aside: string, width: number, edge: Style): string {
  const left = title && ` ${clip(title, width - 4)} `
  const spare = width - 2 - Bun.stringWidth(left)
  const right = aside && spare > Math.min(16, Bun.stringWidth(aside) + 2) ? ` ${clip(aside, spare - 3)} ` : ""
  const rule = "─".repeat(Math.max(0, spare - Bun.stringWidth(right)))
  return edge(corners.charAt(0)) + left + edge(rule) + right + edge(corners.charAt(1))
}

function thumbOf(window: PanelProps["window"], height: number): { from: number; to: number } {
  if (!window || window.total <= height) return { from: 0, to: 0 }
  const length = Math.max(1, Math.floor((height * height) / window.total))
  const from = Math.round(((height - length) * window.top) / (window.total - height))
  return { from, to: from + length }
}
