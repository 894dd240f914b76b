import { type ReactElement, useMemo } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { threadOf } from "../../engine/state/threads.ts"
import type { Panes } from "../state/live.ts"
import { selectedRow } from "../state/rows.ts"
import { useLive, useView } from "../state/store.ts"
import { detailLines } from "../text/detail.ts"
import { joinWithDots, type Size, sections } from "../text/layout.ts"
import { dim, severityLabel } from "../text/style.ts"
import { threadLines } from "../text/thread.ts"
import { innerSize } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

const NO_PANES: Panes = new Map()

export function DetailPane(size: Size): ReactElement {
  const view = useView()
  const { run, unfolded } = view
  const finding = selectedRow(view)
  const { width } = innerSize(size)
  const detail = useMemo(
    () => (finding ? detailLines(run, finding, width, unfolded) : []),
    [run, finding, width, unfolded],
  )
  const topic = { finding: finding?.id ?? "" }
  const thread = threadOf(run, topic)
  const panes = useLive((live) => (thread.length > 0 ? live.panes : NO_PANES))
  const earlier = sections(detail, threadLines(thread.slice(0, -1), panes, width))
  const lines = sections(earlier, threadLines(thread.slice(-1), panes, width))
  const lead = finding?.lead
  return (
    <ScrollPanel
      {...size}
      region="detail"
      moreKey="J"
      start={Bun.deepEquals(view.asked, topic) ? earlier.length + 1 : 0}
      title={
        lead
          ? joinWithDots([
              finding.id,
              view.zoomed && severityLabel(finding.severity),
              oneLine(lead.reviewer),
              oneLine(lead.rule ?? lead.category),
            ])
          : "Detail"
      }
      aside={lead && !lead.rule && lead.reviewer !== "user" ? dim(`${lead.confidence} confidence`) : ""}
      focused={view.focus === "detail" || (view.zoomed && view.focus === "findings")}
      lines={lines}
    />
  )
}
