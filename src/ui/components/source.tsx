import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { fileAt, removedAt, tally } from "../../engine/diff/lines.ts"
import type { Diff } from "../../engine/schema/diff.ts"
import { selectedRow } from "../state/rows.ts"
import { useReviewStore, useView } from "../state/store.ts"
import { changeSections, tallyText } from "../text/change.ts"
import { codeRows } from "../text/code.ts"
import { clipStart, joinWithDots, paragraph, type Size, sections } from "../text/layout.ts"
import { locateReport, sourceRows } from "../text/source.ts"
import { dim, special, warning } from "../text/style.ts"
import { innerSize } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

export function SourcePane(size: Size): ReactElement {
  const { diff } = useView().run.current
  return diff ? <CodePane diff={diff} {...size} /> : <PlanPane {...size} />
}

/** Shows the selected finding's quote in its file. With no finding, it shows the plan from the top. */
function PlanPane(size: Size): ReactElement {
  const view = useView()
  const { session } = useReviewStore()
  const report = selectedRow(view)?.lead
  const [document] = view.run.current.documents
  const place = report ? locateReport(session, report) : { text: document?.text, line: null, quote: undefined }
  const { width, height } = innerSize(size)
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

/** Shows the selected finding's hunk in its file. With no finding, it lists the reviewed and the omitted files. */
function CodePane({ diff, ...size }: Size & { diff: Diff }): ReactElement {
  const view = useView()
  const { session } = useReviewStore()
  const report = selectedRow(view)?.lead
  const { width, height } = innerSize(size)
  const panel = { ...size, region: "source", focused: view.focus === "source" } as const
  if (!report) {
    const lines = sections(...changeSections(view.run, width))
    return <ScrollPanel {...panel} title="The change" aside={tallyText(tally(diff.files))} lines={lines} />
  }

  const { path, quote, quoteStanding, outsideDiff } = report
  const place = locateReport(session, report)
  const change = fileAt(diff, path)
  const reach = height + Math.abs(view.scroll.source ?? 0)
  const { rows, anchor } =
    place.text === undefined && change?.status !== "deleted"
      ? { rows: paragraph("This file is missing, or may not be read.", width, dim), anchor: 0 }
      : codeRows({ path, text: place.text ?? "", change }, place, reach, width)
  const isGone = quoteStanding === "holds" && !place.quote && removedAt(diff, path, quote) === undefined
  const remark = isGone ? warning("the quote has changed") : outsideDiff && special("outside the diff")
  const aside =
    remark ||
    (change ? joinWithDots([change.status !== "modified" && dim(change.status), tallyText(tally([change]))]) : "")
  return (
    <ScrollPanel
      {...panel}
      partial
      title={clipStart(oneLine(path), Math.max(12, width - Bun.stringWidth(aside) - 4))}
      aside={aside}
      start={anchor - Math.floor(height / 3)}
      lines={rows}
    />
  )
}
