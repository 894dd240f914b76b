import { type ReactElement, useMemo } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { selectedRow } from "../state/rows.ts"
import { useView } from "../state/store.ts"
import { detailLines } from "../text/detail.ts"
import { joinWithDots, type Size } from "../text/layout.ts"
import { dim } from "../text/style.ts"
import { innerSize } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

export function DetailPane(size: Size): ReactElement {
  const view = useView()
  const { run } = view
  const finding = selectedRow(view)
  const { width } = innerSize(size)
  const lines = useMemo(() => (finding ? detailLines(run, finding, width) : []), [run, finding, width])
  const lead = finding?.lead
  return (
    <ScrollPanel
      {...size}
      region="detail"
      moreKey="J"
      title={lead ? joinWithDots([finding.id, oneLine(lead.reviewer), oneLine(lead.rule ?? lead.category)]) : "Detail"}
      aside={lead && !lead.rule && lead.reviewer !== "user" ? dim(`${lead.confidence} confidence`) : ""}
      focused={view.focus === "detail" || (view.zoomed && view.focus === "findings")}
      lines={lines}
    />
  )
}
