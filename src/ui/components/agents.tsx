import { Box } from "ink"
import type { ReactElement } from "react"
import { agentsOf, chosenAgent, type ShownAgent } from "../state/agents.ts"
import type { Panes } from "../state/live.ts"
import { useLive, useView } from "../state/store.ts"
import type { View } from "../state/view.ts"
import { clamp, clip, joinWithDots, type Size } from "../text/layout.ts"
import { AgentPane, agentLabel } from "./agent-pane.tsx"
import { StyledLines } from "./panel.tsx"

const NARROWEST_PANE = 20
const TALL_SCREEN = 40

interface Arrangement {
  grid: ShownAgent[][]
  paneHeight: number
  /** The agents that have no pane, and share one summary line. */
  rest: ShownAgent[]
  focusedKey: string | undefined
}

function arrange(view: View, panes: Panes, { width, height }: Size): Arrangement {
  const agents = agentsOf(view, panes)
  const chosen = view.focus === "agents" ? chosenAgent(view, agents) : undefined
  const isUnderWay = agents.some(({ status }) => status === "running")
  const wanted = agents.filter(
    (agent) => agent === chosen || agent.status === "running" || (isUnderWay && agent.status === "waiting"),
  )
  const rowCount = height >= TALL_SCREEN && wanted.length > Math.floor(width / (2 * NARROWEST_PANE)) ? 2 : 1
  const places = rowCount * Math.floor(width / NARROWEST_PANE)
  const first = chosen ? Math.max(0, wanted.indexOf(chosen) - places + 1) : 0
  const open = wanted.slice(first, first + places)
  const across = Math.ceil(open.length / rowCount)
  return {
    grid: [open.slice(0, across), open.slice(across)].filter((row) => row.length > 0),
    paneHeight: clamp(Math.floor(height / (rowCount === 1 ? 4 : 6)), 5, 12),
    rest: agents.filter((agent) => !open.includes(agent)),
    focusedKey: chosen?.key,
  }
}

/** Returns the number of rows that <Agents> takes on a screen of this size. */
export function useAgentsHeight(screen: Size): number {
  const view = useView()
  return useLive(({ panes }) => {
    const { grid, paneHeight, rest } = arrange(view, panes, screen)
    return grid.length * paneHeight + (rest.length > 0 ? 1 : 0)
  })
}

export function Agents(screen: Size): ReactElement {
  const { panes, now } = useLive((live) => live)
  const { grid, paneHeight, rest, focusedKey } = arrange(useView(), panes, screen)
  const { width } = screen
  const share = (at: number, of: number): number => Math.floor((width * (at + 1)) / of) - Math.floor((width * at) / of)
  return (
    <>
      {rest.length > 0 && <StyledLines width={width} lines={[` ${summaryRow(rest, now, width - 2)}`]} />}
      {grid.map((row) => (
        <Box key={row[0]?.key}>
          {row.map((agent, at) => (
            <AgentPane
              key={agent.key}
              agent={agent}
              focused={agent.key === focusedKey}
              width={share(at, row.length)}
              height={paneHeight}
            />
          ))}
        </Box>
      ))}
    </>
  )
}

export function ZoomedAgent(size: Size): ReactElement {
  const view = useView()
  const panes = useLive((live) => live.panes)
  const agent = chosenAgent(view, agentsOf(view, panes))
  return agent ? <AgentPane agent={agent} focused {...size} /> : <Box {...size} />
}

function summaryRow(agents: ShownAgent[], now: number, width: number): string {
  const full = joinWithDots(agents.map((agent) => agentLabel(agent, now)))
  if (Bun.stringWidth(full) <= width) return full
  const alike = Map.groupBy(agents, (agent) => `${groupName(agent) ?? agent.name} ${agent.status}`)
  const labels = [...alike.values()].flatMap(([first, ...others]) => {
    if (!first) return []
    const merged =
      others.length > 0 ? { name: `${others.length + 1} ${groupName(first) ?? `× ${first.name}`}`, result: "" } : {}
    return [
      agentLabel({ ...first, ...merged }, now, false)
        .replace(" found", "")
        .trimEnd(),
    ]
  })
  return clip(joinWithDots(labels), width)
}

/** The plural under which calls of one kind are counted when their names do not fit. */
function groupName({ pane }: ShownAgent): string | undefined {
  if (pane?.call.job === "verify") return "verifiers"
  return pane?.call.job === "reproduce" ? "reproductions" : undefined
}
