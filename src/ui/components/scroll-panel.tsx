import { type ReactElement, useLayoutEffect } from "react"
import { useStore } from "zustand"
import { useReviewStore } from "../state/store.ts"
import type { Region } from "../state/view.ts"
import { clamp } from "../text/layout.ts"
import { dim } from "../text/style.ts"
import { innerSize, Panel, type PanelProps } from "./panel.tsx"

const WHEEL_ROWS = 3

interface Props extends Omit<PanelProps, "window"> {
  region: Region
  /** The first row shown before any scrolling. */
  start?: number
  /** The key that scrolls down. The bottom border names it while there is more below. */
  moreKey?: string
  /** Hides the scroll bar, which would mislead when `lines` are only an excerpt. */
  partial?: boolean
}

export function ScrollPanel({ region, start = 0, moreKey, partial, lines, ...panel }: Props): ReactElement {
  const { view } = useReviewStore()
  const offset = useStore(view, ({ scroll }) => scroll[region] ?? 0)
  const { height } = innerSize(panel)
  const lastTop = Math.max(0, lines.length - height)
  const home = clamp(start, 0, lastTop)
  const top = clamp(home + offset, 0, lastTop)

  // Corrects a scroll past either end. The key handlers cannot, since they do not know the number of lines.
  useLayoutEffect(() => {
    if (top !== home + offset) view.setState(({ scroll }) => ({ scroll: { ...scroll, [region]: top - home } }))
  }, [view, region, top, home, offset])

  const onWheel = (by: number): void =>
    view.setState(({ scroll }) => ({ scroll: { ...scroll, [region]: (scroll[region] ?? 0) + by * WHEEL_ROWS } }))

  return (
    <Panel
      onWheel={onWheel}
      footnote={moreKey && top < lastTop ? dim(`${moreKey} ↓ ${lastTop - top} more`) : ""}
      {...panel}
      lines={lines.slice(top, top + height)}
      window={partial ? undefined : { top, total: lines.length }}
    />
  )
}
