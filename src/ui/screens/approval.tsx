import { Box } from "ink"
import { type ReactElement, useMemo } from "react"
import type { Edit, Proposal } from "../../engine/run/events.ts"
import { findingsById } from "../../engine/run/select.ts"
import type { Run } from "../../engine/run/state.ts"
import { lineAt } from "../../engine/text/lines.ts"
import { count, oneLine } from "../../engine/text/printable.ts"
import { ListPanel } from "../components/list-panel.tsx"
import { inside, Panel } from "../components/panel.tsx"
import { ScrollPanel } from "../components/scroll-panel.tsx"
import { useView } from "../state/store.ts"
import { editRows } from "../text/edit-diff.ts"
import { clamp, clipStart, hanging, paragraph, type Size, sections, spread } from "../text/layout.ts"
import { accent, bold, dim, good, severityCell, warning } from "../text/style.ts"

const RECORDS_ANSWERS = "Records your answers under Decisions"

export function Approval({ proposal, width, height }: Size & { proposal: Proposal }): ReactElement {
  const { run, choice, excludedEdits, zoomed } = useView()
  const { edits } = proposal
  const edit = edits[choice]
  const listHeight = zoomed ? 0 : clamp(edits.length + 2, 3, Math.floor(height / 3))
  const reasonWidth = zoomed ? 0 : Math.floor(width * 0.36)
  const reason = { width: reasonWidth, height: height - listHeight }
  const diff = { width: width - reasonWidth, height: height - listHeight }
  const diffWidth = inside(diff).width
  const { rows, anchor } = useMemo(
    () => (edit ? editRows(fileOf(proposal, edit), edit, diffWidth) : { rows: [], anchor: 0 }),
    [proposal, edit, diffWidth],
  )
  const line = (item: Edit, room: number): string => {
    const [finding] = findingsById(run, item.findings)
    const about = finding
      ? `${dim(item.findings.join(" "))} ${severityCell(finding.severity)} ${oneLine(finding.lead.title)}`
      : RECORDS_ANSWERS
    const place = clipStart(`${oneLine(item.path)}:${lineAt(fileOf(proposal, item), item.start)}`, 24)
    return spread(`${excludedEdits.includes(item.id) ? "[ ]" : good("[✓]")} ${about}`, dim(place), room)
  }
  return (
    <>
      {!zoomed && (
        <ListPanel
          focused
          width={width}
          height={listHeight}
          title={`Approve the fix ${choice + 1}/${edits.length}`}
          aside={unaddressed(run, proposal) || dim("nothing is written until y")}
          items={edits}
          cursor={choice}
          line={line}
        />
      )}
      <Box>
        {!zoomed && <Panel {...reason} title="Why" lines={edit ? reasonLines(run, edit, inside(reason).width) : []} />}
        <ScrollPanel
          {...diff}
          region="page"
          moreKey="J"
          focused={zoomed}
          title={clipStart(oneLine(edit?.path ?? ""), diffWidth)}
          aside={edit && excludedEdits.includes(edit.id) ? warning("left out") : ""}
          start={anchor - 3}
          lines={rows}
        />
      </Box>
    </>
  )
}

function fileOf({ files }: Proposal, edit: Edit): string {
  return files.find(({ path }) => path === edit.path)?.text ?? ""
}

function unaddressed(run: Run, { edits }: Proposal): string {
  const addressed = new Set(edits.flatMap(({ findings }) => findings))
  const left = run.findings.filter(({ id, decision }) => decision.state === "accepted" && !addressed.has(id))
  return left.length > 0 ? warning(`no edit for ${count(left.length, "accepted finding")}`) : ""
}

function reasonLines(run: Run, edit: Edit, width: number): string[] {
  if (edit.findings.length === 0) return paragraph(RECORDS_ANSWERS, width)
  return sections(
    ...findingsById(run, edit.findings).flatMap(({ lead, note }) => [
      [...paragraph(lead.title, width, bold), ...(lead.problem === lead.title ? [] : paragraph(lead.problem, width))],
      hanging(accent("Fix "), lead.fix, width),
      hanging(accent("Note "), note, width),
    ]),
  )
}
