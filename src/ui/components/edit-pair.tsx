import { Box } from "ink"
import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Edit, Proposal } from "../../engine/schema/events.ts"
import type { Run } from "../../engine/schema/state.ts"
import { findingsById } from "../../engine/state/select.ts"
import { useView } from "../state/store.ts"
import { editRows } from "../text/edit-diff.ts"
import { clipStart, hangingIndent, paragraph, sections } from "../text/layout.ts"
import { accent, bold, dim, warning } from "../text/style.ts"
import { innerSize, Panel } from "./panel.tsx"
import { ScrollPanel } from "./scroll-panel.tsx"

export const RECORDS_ANSWERS = "Records your answers under Decisions"

export interface EditLayout {
  edit: Edit
  reason: { width: number; rows: string[] }
  diff: { width: number; rows: string[]; anchor: number }
  /** The height, with borders, that shows every row. */
  fullHeight: number
}

export function fileOf({ files }: Proposal, edit: Edit): string {
  return files.find(({ path }) => path === edit.path)?.text ?? ""
}

/** Lays out an edit's diff beside the findings that it fixes. A `reasonWidth` of zero leaves the findings out. */
export function layOutEdit(run: Run, text: string, edit: Edit, width: number, reasonWidth: number): EditLayout {
  const room = (outer: number): number => innerSize({ width: outer, height: 0 }).width
  const reason = { width: reasonWidth, rows: reasonWidth > 0 ? reasonLines(run, edit, room(reasonWidth)) : [] }
  const diff = { width: width - reasonWidth, ...editRows(text, edit, room(width - reasonWidth)) }
  return { edit, reason, diff, fullHeight: Math.max(reason.rows.length, diff.rows.length) + 2 }
}

/** Shows an edit beside the findings that it fixes. Only the edit under the cursor scrolls. */
export function EditPair({
  pair,
  height,
  chosen,
}: {
  pair: EditLayout
  height: number
  chosen: boolean
}): ReactElement {
  const { edit, reason, diff } = pair
  const panel = {
    width: diff.width,
    height,
    title: clipStart(oneLine(edit.path), diff.width - 20),
    aside: useView().excludedEdits.includes(edit.id) ? warning("left out") : "",
  }
  const why = edit.findings.join(" ") || "Your answers"
  return (
    <Box>
      {reason.width > 0 && (
        <Panel width={reason.width} height={height} focused={chosen} title={why} lines={reason.rows} />
      )}
      {chosen ? (
        <ScrollPanel {...panel} focused region="page" moreKey="J" start={diff.anchor - 3} lines={diff.rows} />
      ) : (
        <Panel {...panel} footnote={height < pair.fullHeight ? dim("j ↓ more") : ""} lines={diff.rows} />
      )}
    </Box>
  )
}

function reasonLines(run: Run, edit: Edit, width: number): string[] {
  if (edit.findings.length === 0) return paragraph(RECORDS_ANSWERS, width)
  return sections(
    ...findingsById(run, edit.findings).flatMap(({ lead, note }) => [
      [...paragraph(lead.title, width, bold), ...(lead.problem === lead.title ? [] : paragraph(lead.problem, width))],
      hangingIndent(accent("Fix "), lead.fix, width),
      hangingIndent(accent("Note "), note, width),
    ]),
  )
}
