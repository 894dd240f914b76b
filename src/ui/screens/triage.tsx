import { Box } from "ink"
import type { ReactElement } from "react"
import { Agents, useAgentsHeight, ZoomedAgent } from "../components/agents.tsx"
import { DetailPane } from "../components/detail.tsx"
import { FindingsTable } from "../components/findings-table.tsx"
import { StyledLines } from "../components/panel.tsx"
import { SourcePane } from "../components/source.tsx"
import { rowsOf } from "../state/rows.ts"
import { useView } from "../state/store.ts"
import { bannerLines } from "../text/banner.ts"
import { clamp, type Size } from "../text/layout.ts"

/** Below this width, a zoomed finding is shown without its source. */
const WIDE_ENOUGH_FOR_TWO = 120

export function TriageScreen(size: Size): ReactElement {
  const view = useView()
  const agentsHeight = useAgentsHeight(size)
  if (view.zoomed) {
    const findings = size.width < WIDE_ENOUGH_FOR_TWO ? DetailPane : DetailAndSource
    const Zoomed = { findings, detail: DetailPane, source: SourcePane, agents: ZoomedAgent }[view.focus]
    return <Zoomed {...size} />
  }
  const { width } = size
  const banner = bannerLines(view, width)
  const room = size.height - agentsHeight - banner.length
  const tableHeight = clamp(rowsOf(view).length + 2, Math.min(5, room >> 1), Math.floor(room * 0.48))
  return (
    <>
      <Agents {...size} />
      <StyledLines lines={banner} width={width} />
      <FindingsTable width={width} height={tableHeight} />
      <DetailAndSource width={width} height={room - tableHeight} />
    </>
  )
}

function DetailAndSource({ width, height }: Size): ReactElement {
  const detailWidth = Math.ceil(width * 0.53)
  return (
    <Box>
      <DetailPane width={detailWidth} height={height} />
      <SourcePane width={width - detailWidth} height={height} />
    </Box>
  )
}
