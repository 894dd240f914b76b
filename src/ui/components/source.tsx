import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { selectedRow } from "../state/rows.ts"
import { useReviewStore, useView } from "../state/store.ts"
import { clipStart, paragraph, type Size } from "../text/layout.ts"
import { placeOf, sourceRows } from "../text/source.ts"
import { dim, warning } from "../text/style.ts"
import { Code } from "./code.tsx"
import { inside } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

export function Source(size: Size): ReactElement {
  const { diff } = useView().run.current
  return diff ? <Code diff={diff} {...size} /> : <Prose {...size} />
}

/** The selected finding's quote in its file; with no finding, the plan from its top. */
function Prose(size: Size): ReactElement {
  const view = useView()
  const { session } = useReviewStore()
  const report = selectedRow(view)?.lead
  const [document] = view.run.current.documents
  const place = report ? placeOf(session, report) : { text: document?.text, line: null, quote: undefined }
  const { width, height } = inside(size)
  const reach = height + Math.abs(view.scroll.source ?? 0)
  const { rows, anchor } =
    place.text === undefined
      ? { rows: paragraph("This file is missing, or may not be read.", width, dim), anchor: 0 }
      : sourceRows(place.text, place, reach, width)
  const isGone = report?.quoteStanding === "holds" && !place.quote
  return (
    <ScrollPanel
      {...size}
      partial
      region="source"
      title={clipStart(oneLine(report?.path ?? document?.path ?? ""), width)}
      aside={isGone ? warning("the quote has changed") : ""}
      focused={view.focus === "source"}
      start={anchor - Math.floor(height / 3)}
      lines={rows}
    />
  )
}
