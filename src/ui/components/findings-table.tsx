import { type ReactElement, useMemo } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { blockingFindings, isReviewed, isUnresolved, isVerifying, reviewersOf } from "../../engine/state/select.ts"
import { point } from "../keys/dispatch.ts"
import { rowsOf, selectedRow } from "../state/rows.ts"
import { useReviewStore, useView } from "../state/store.ts"
import { shownRound, type View } from "../state/view.ts"
import { decisionLabel, MARKS, reasonOf } from "../text/decision.ts"
import { clamp, fit, joinWithDots, paragraph, type Size } from "../text/layout.ts"
import { locationColumn } from "../text/location-column.ts"
import { accent, dim, plain, severityCell, warning } from "../text/style.ts"
import { ListPanel } from "./list-panel.tsx"
import { innerSize } from "./panel.tsx"

/** The smallest row width at which each optional column is shown. */
const ROOM_FOR = { reviewers: 94, reason: 110 }

export function FindingsTable(size: Size): ReactElement {
  const view = useView()
  const store = useReviewStore()
  const { session } = store
  const rows = rowsOf(view)
  const row = selectedRow(view)
  const cursor = row ? rows.indexOf(row) : 0
  const { run } = view
  const place = useMemo(() => locationColumn(session, run, rows, size.width), [session, run, rows, size.width])
  return (
    <ListPanel
      {...size}
      title={joinWithDots([
        rows.length > 0 ? `Findings ${cursor + 1}/${rows.length}` : "Findings",
        view.round !== null && warning(`round ${view.round}`),
        view.filter && accent(`/${view.filter}`),
      ])}
      aside={tally(run, rows)}
      footnote={row && innerSize(size).width - 2 < ROOM_FOR.reason ? dim(reasonOf(row)) : ""}
      focused={view.focus === "findings"}
      items={rows}
      cursor={cursor}
      cursorId={row?.id}
      onSelect={(at) => point(store, { selectedId: rows[at]?.id, focus: "findings", touched: true, scroll: {} })}
      line={(finding, width) => rowLine(run, finding, place(finding), width)}
      empty={paragraph(whyEmpty(view), innerSize(size).width, dim)}
    />
  )
}

function rowLine(run: Run, finding: Finding, place: string, width: number): string {
  const [first = "", ...others] = reviewersOf(finding)
  const reviewers = oneLine(first) + (others.length > 0 ? ` +${others.length}` : "")
  const marks = MARKS.flatMap((mark) => (mark.applies(finding) ? [`${mark.style(mark.sign)} `] : [])).join("")
  const reason = width < ROOM_FOR.reason ? "" : reasonOf(finding) || oneLine(finding.note)
  const decision = decisionLabel(run, finding) + (reason && dim(`: ${reason}`))
  const left = `${dim(finding.id.padEnd(String(run.lastId).length + 1))} ${severityCell(finding.severity)} `
  const right = [
    dim(place),
    width >= ROOM_FOR.reviewers && fit(dim(reviewers), 14),
    fit(decision, width < ROOM_FOR.reason ? 21 : clamp(Math.floor(width * 0.33), 34, 80)),
  ]
    .filter(Boolean)
    .join(" ")
  const title = marks + (isUnresolved(finding) ? plain : dim)(oneLine(finding.lead.title))
  return `${left}${fit(title, width - Bun.stringWidth(left + right) - 1)} ${right}`
}

function tally(run: Run, rows: readonly Finding[]): string {
  const blocking = blockingFindings(run).length
  const undecided = rows.filter((row) => row.decision.state === "open" && !isVerifying(row)).length
  return joinWithDots([undecided > 0 && warning(`${undecided} to decide`), blocking > 0 && `${blocking} blocking`])
}

function whyEmpty(view: View): string {
  const { run, filter } = view
  const round = run.rounds[shownRound(view) - 1]
  if (filter) return "No finding matches the filter. esc clears it."
  if (!round) return run.authoring ? `The review starts once the ${run.authoring.role} has finished.` : "Starting…"
  if (!run.settings.hasModel)
    return "The built-in checks found nothing. + adds a finding of your own; e opens your editor."
  if (view.prompt?.kind === "failed") return "The review is incomplete. R tries again."
  if (isReviewed(run, round)) return "No findings in this round."
  return `Findings appear here as each reviewer finishes.\nDepth is ${round.depth}: ${round.depthReason}`
}
