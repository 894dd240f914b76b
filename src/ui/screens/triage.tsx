import { Box } from "ink"
import type { ReactElement } from "react"
import { Agents, useAgentsHeight, ZoomedAgent } from "../components/agents.tsx"
import { Detail } from "../components/detail.tsx"
import { FindingsTable } from "../components/findings-table.tsx"
import { Lines } from "../components/panel.tsx"
import { Source } from "../components/source.tsx"
import { rowsOf } from "../state/rows.ts"
import { useView } from "../state/store.ts"
import { bannerLines } from "../text/banner.ts"
import { clamp, type Size } from "../text/layout.ts"

export function Triage(size: Size): ReactElement {
  const view = useView()
  const agentsHeight = useAgentsHeight(size)
  if (view.zoomed) {
    const Zoomed = { findings: Reading, detail: Detail, source: Source, agents: ZoomedAgent }[view.focus]
    return <Zoomed {...size} />
  }
  const { width } = size
  const banner = bannerLines(view, width)
  const room = size.height - agentsHeight - banner.length
  const tableHeight = clamp(rowsOf(view).length + 2, Math.min(5, room >> 1), Math.floor(room * 0.48))
  return (
    <>
      <Agents {...size} />
      <Lines lines={banner} width={width} />
      <FindingsTable width={width} height={tableHeight} />
      <Reading width={width} height={room - tableHeight} />
    </>
  )
}

function Reading({ width, height }: Size): ReactElement {
  const detailWidth = Math.ceil(width * 0.53)
  return (
    <Box>
      <Detail width={detailWidth} height={height} />
      <Source width={width - detailWidth} height={height} />
    </Box>
  )
}
