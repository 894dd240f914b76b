import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { fileAt, removedAt, tally } from "../../engine/diff/lines.ts"
import { selectedRow } from "../state/rows.ts"
import { useReviewStore, useView } from "../state/store.ts"
import { changeSections, tallyText } from "../text/change.ts"
import { codeRows } from "../text/code.ts"
import { clipStart, joinWithDots, paragraph, type Size, sections } from "../text/layout.ts"
import { locateReport, sourceRows } from "../text/source.ts"
import { dim, special, warning } from "../text/style.ts"
import { innerSize } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

/** Shows the selected finding's quote in its file. With no finding, it shows the plan, or lists a change's files. */
export function SourcePane(size: Size): ReactElement {
  const view = useView()
  const { session } = useReviewStore()
  const { diff, documents } = view.run.current
  const report = selectedRow(view)?.lead
  const { width, height } = innerSize(size)
  const panel = { ...size, region: "source", focused: view.focus === "source" } as const
  if (diff && !report) {
    const lines = sections(...changeSections(view.run, width))
    return <ScrollPanel {...panel} title="The change" aside={tallyText(tally(diff.files))} lines={lines} />
  }

  const path = report?.path ?? documents[0]?.path ?? ""
  const position = report ? locateReport(session, report) : { text: documents[0]?.text, line: null, quote: undefined }
  const change = diff ? fileAt(diff, path) : undefined
  const text = position.text ?? (change?.status === "deleted" ? "" : undefined)
  const reach = height + Math.abs(view.scroll.source ?? 0)
  const { rows, anchor } =
    text === undefined
      ? { rows: paragraph("This file is missing, or may not be read.", width, dim), anchor: 0 }
      : diff
        ? codeRows({ path, text, change }, position, reach, width)
        : sourceRows(text, position, reach, width)
  const isOnRemovedLine = diff && report && removedAt(diff, path, report.quote) !== undefined
  const isGone = report?.quoteStanding === "holds" && !position.quote && !isOnRemovedLine
  const remark = isGone ? warning("the quote has changed") : diff && report?.outsideDiff && special("outside the diff")
  const stats = change ? [change.status !== "modified" && dim(change.status), tallyText(tally([change]))] : []
  const aside = remark || joinWithDots(stats)
  const title = clipStart(oneLine(path), diff ? Math.max(12, width - Bun.stringWidth(aside) - 4) : width)
  const start = anchor - Math.floor(height / 3)
  return <ScrollPanel {...panel} partial title={title} aside={aside} start={start} lines={rows} />
}
