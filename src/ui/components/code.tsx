import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { fileAt, removedAt, tally } from "../../engine/diff/lines.ts"
import type { Diff } from "../../engine/schema/diff.ts"
import { selectedRow } from "../state/rows.ts"
import { useReviewStore, useView } from "../state/store.ts"
import { changeSections, tallyText } from "../text/change.ts"
import { codeRows } from "../text/code.ts"
import { clipStart, dotted, paragraph, type Size, sections } from "../text/layout.ts"
import { placeOf } from "../text/source.ts"
import { dim, special, warning } from "../text/style.ts"
import { inside } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

/** The selected finding's hunk in its file; with no finding, the list of what is and is not reviewed. */
export function Code({ diff, ...size }: Size & { diff: Diff }): ReactElement {
  const view = useView()
  const { session } = useReviewStore()
  const report = selectedRow(view)?.lead
  const { width, height } = inside(size)
  const panel = { ...size, region: "source", focused: view.focus === "source" } as const
  if (!report) {
    const lines = sections(...changeSections(view.run, width))
    return <ScrollPanel {...panel} title="The change" aside={tallyText(tally(diff.files))} lines={lines} />
  }

  const { path, quote, quoteStanding, outsideDiff } = report
  const place = placeOf(session, report)
  const change = fileAt(diff, path)
  const reach = height + Math.abs(view.scroll.source ?? 0)
  const { rows, anchor } =
    place.text === undefined && change?.status !== "deleted"
      ? { rows: paragraph("This file is missing, or may not be read.", width, dim), anchor: 0 }
      : codeRows({ path, text: place.text ?? "", change }, place, reach, width)
  const isGone = quoteStanding === "holds" && !place.quote && removedAt(diff, path, quote) === undefined
  const remark = isGone ? warning("the quote has changed") : outsideDiff && special("outside the diff")
  const aside =
    remark || (change ? dotted([change.status !== "modified" && dim(change.status), tallyText(tally([change]))]) : "")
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
