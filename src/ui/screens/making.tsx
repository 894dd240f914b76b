import { Box } from "ink"
import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { tierOf } from "../../engine/state/tiers.ts"
import { AgentPane } from "../components/agent-pane.tsx"
import { Lines } from "../components/panel.tsx"
import { agentsOf } from "../state/agents.ts"
import { useLive, useView } from "../state/store.ts"
import { bannerLines } from "../text/banner.ts"
import { clip, dotted, type Size } from "../text/layout.ts"
import { accent, dim } from "../text/style.ts"

/** Before there is anything to review: the classifier, the author or the coder at work. */
export function Authoring({ width, height }: Size): ReactElement {
  const view = useView()
  const { run } = view
  const panes = useLive((live) => live.panes)
  const agent = agentsOf(view, panes).at(-1)
  const doing = { author: "Drafting", coder: "Coding", none: "Sizing up the plan" }[run.authoring?.role ?? "none"]
  const title = clip(` ${dotted([accent(doing), tierOf(run) ?? "", dim(oneLine(run.task))])}`, width)
  const lines = [title, ...bannerLines(view, width)]
  const room = { width, height: height - lines.length }
  return (
    <>
      <Lines width={width} lines={lines} />
      {agent ? <AgentPane agent={agent} focused={false} {...room} /> : <Box {...room} />}
    </>
  )
}
