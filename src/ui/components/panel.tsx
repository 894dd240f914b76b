import { Box, Transform } from "ink"
import type { ReactElement } from "react"
import { type MouseHandlers, useMouse } from "../mouse.ts"
import { clip, fit, type Size } from "../text/layout.ts"
import { accent, bold, dim, type Style } from "../text/style.ts"

/**
 * Draws lines that are already styled and free of untrusted control characters. Ink lays out a placeholder, and a
 * transform swaps the lines in. That spares Ink measuring and wrapping them, which is most of a frame's cost.
 */
export function StyledLines({
  lines,
  width,
  ...mouse
}: MouseHandlers & { lines: readonly string[]; width: number }): ReactElement {
  const shown = lines.map((line) => clip(line, width))
  return (
    <Box ref={useMouse(mouse)} flexShrink={0} width={width} height={shown.length}>
      <Transform transform={(_, row) => shown[row] ?? ""} accessibilityLabel={shown.join("\n")}>
        {shown.map(() => ".").join("\n")}
      </Transform>
    </Box>
  )
}

/** `onClick` counts rows from the first of `lines`, so the borders are at -1 and at the inner height. */
export interface PanelProps extends Size, MouseHandlers {
  title: string
  /** Text at the right of the top border. */
  aside?: string
  /** Text at the right of the bottom border. */
  footnote?: string
  focused?: boolean
  lines: readonly string[]
  /** The index of the first visible line and the number of all lines, for the scroll bar. */
  window?: { top: number; total: number }
}

/** Returns a panel's size without its border and padding. */
export function innerSize({ width, height }: Size): Size {
  return { width: width - 4, height: height - 2 }
}

export function Panel({
  title,
  aside = "",
  footnote = "",
  focused,
  lines,
  window,
  onClick,
  onWheel,
  ...size
}: PanelProps): ReactElement {
  const room = innerSize(size)
  const edge = focused ? accent : dim
  const thumb = thumbOf(window, room.height)
  const body = Array.from({ length: room.height }, (_, at) => {
    const right = at >= thumb.from && at < thumb.to ? "┃" : "│"
    return `${edge("│")} ${fit(lines[at] ?? "", room.width)} ${edge(right)}`
  })
  const top = border("╭╮", focused ? accent(bold(title)) : title, aside, size.width, edge)
  return (
    <StyledLines
      width={size.width}
      lines={[top, ...body, border("╰╯", "", footnote, size.width, edge)]}
      onWheel={onWheel}
      onClick={onClick && ((row, column) => onClick(row - 1, column - 2))}
    />
  )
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
