import { Box } from "ink"
import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { tierOf } from "../../engine/state/tiers.ts"
import { AgentPane } from "../components/agent-pane.tsx"
import { StyledLines } from "../components/panel.tsx"
import { agentsOf } from "../state/agents.ts"
import { useLive, useView } from "../state/store.ts"
import { bannerLines } from "../text/banner.ts"
import { clip, joinWithDots, type Size } from "../text/layout.ts"
import { accent, dim } from "../text/style.ts"

/** Shows the classifier, the author or the coder at work, before there is anything to review. */
export function AuthoringScreen({ width, height }: Size): ReactElement {
  const view = useView()
  const { run } = view
  const panes = useLive((live) => live.panes)
  const agent = agentsOf(view, panes).at(-1)
  const doing = { author: "Drafting", coder: "Coding", none: "Sizing up the plan" }[run.authoring?.role ?? "none"]
  const title = clip(` ${joinWithDots([accent(doing), tierOf(run) ?? "", dim(oneLine(run.task))])}`, width)
  const lines = [title, ...bannerLines(view, width)]
  const room = { width, height: height - lines.length }
  return (
    <>
      <StyledLines width={width} lines={lines} />
      {agent ? <AgentPane agent={agent} focused={false} {...room} /> : <Box {...room} />}
    </>
  )
}
