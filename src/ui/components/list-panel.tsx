import { type ReactElement, useRef } from "react"
import { clamp, fit } from "../text/layout.ts"
import { selected } from "../text/style.ts"
import { innerSize, Panel, type PanelProps } from "./panel.tsx"

interface Props<T> extends Omit<PanelProps, "lines" | "window" | "onClick" | "onWheel"> {
  items: readonly T[]
  cursor: number
  /** Identifies the item under the cursor, so that it keeps its row on the screen when items are added above it. */
  cursorId?: string
  /** Draws one item. It is called for the visible items only. */
  line(item: T, width: number): string
  empty?: string[]
  /** Moves the cursor to an item, after a click or a step of the wheel. */
  onSelect?(index: number): void
}

export function ListPanel<T>({
  items,
  cursor,
  cursorId,
  line,
  empty = [],
  onSelect,
  ...panel
}: Props<T>): ReactElement {
  const { width, height } = innerSize(panel)
  const last = useRef({ top: 0, cursor, cursorId })
  const wheeled = useRef(cursor)
  wheeled.current = cursor
  const shift = cursorId !== undefined && cursorId === last.current.cursorId ? cursor - last.current.cursor : 0
  const margin = height > 4 ? 1 : 0
  const near = clamp(last.current.top + shift, cursor + margin - height + 1, cursor - margin)
  const top = clamp(near, 0, Math.max(0, items.length - height))
  last.current = { top, cursor, cursorId }

  const lines = items.slice(top, top + height).map((item, at) => {
    if (top + at !== cursor) return `  ${line(item, width - 2)}`
    const text = fit(`▸ ${line(item, width - 2)}`, width)
    return panel.focused ? selected(text) : text
  })
  function onClick(row: number): void {
    if (row >= 0 && row < lines.length) onSelect?.(top + row)
  }
  function onWheel(by: number): void {
    // Several steps can arrive before the next frame, so each starts from where the one before it ended.
    wheeled.current = clamp(wheeled.current + by, 0, items.length - 1)
    if (items.length > 0) onSelect?.(wheeled.current)
  }
  return (
    <Panel
      {...panel}
      onClick={onClick}
      onWheel={onWheel}
      lines={items.length > 0 ? lines : empty}
      window={{ top, total: items.length }}
    />
  )
}
