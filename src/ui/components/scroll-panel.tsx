import { type ReactElement, useLayoutEffect } from "react"
import { useStore } from "zustand"
import { useReviewStore } from "../state/store.ts"
import type { Region } from "../state/view.ts"
import { clamp } from "../text/layout.ts"
import { dim } from "../text/style.ts"
import { inside, Panel, type PanelProps } from "./panel.tsx"

interface Props extends Omit<PanelProps, "window"> {
  region: Region
  /** The first row shown before any scrolling. */
  start?: number
  /** The key that scrolls on, named while there is more below. */
  moreKey?: string
  /** `lines` are only a part of the whole, so a scroll bar would mislead. */
  partial?: boolean
}

export function ScrollPanel({ region, start = 0, moreKey, partial, lines, ...panel }: Props): ReactElement {
  const { view } = useReviewStore()
  const offset = useStore(view, ({ scroll }) => scroll[region] ?? 0)
  const { height } = inside(panel)
  const lastTop = Math.max(0, lines.length - height)
  const home = clamp(start, 0, lastTop)
  const top = clamp(home + offset, 0, lastTop)

  // Only here is the length known, so a scroll past either end is taken back here.
  useLayoutEffect(() => {
    if (top !== home + offset) view.setState(({ scroll }) => ({ scroll: { ...scroll, [region]: top - home } }))
  }, [view, region, top, home, offset])

  return (
    <Panel
      footnote={moreKey && top < lastTop ? dim(`${moreKey} ↓ ${lastTop - top} more`) : ""}
      {...panel}
      lines={lines.slice(top, top + height)}
      window={partial ? undefined : { top, total: lines.length }}
    />
  )
}
