import { type ReactElement, useMemo } from "react"
import type { Finding, Run } from "../../engine/schema/state.ts"
import { isBlocking, isReviewed } from "../../engine/state/select.ts"
import { isUndecided } from "../state/order.ts"
import { rowsOf, selectedRow } from "../state/rows.ts"
import { point, useReviewStore, useView } from "../state/store.ts"
import { shownRound, type View } from "../state/view.ts"
import { decisionWithReason } from "../text/decision.ts"
import { findingRow } from "../text/finding-row.ts"
import { joinWithDots, paragraph, type Size } from "../text/layout.ts"
import { locationColumn } from "../text/location-column.ts"
import { accent, dim, warning } from "../text/style.ts"
import { ListPanel } from "./list-panel.tsx"
import { innerSize } from "./panel.tsx"

export function FindingsTable(size: Size): ReactElement {
  const view = useView()
  const store = useReviewStore()
  const { session } = store
  const rows = rowsOf(view)
  const row = selectedRow(view)
  const cursor = row ? rows.indexOf(row) : 0
  const { run } = view
  // A row is two columns narrower than the panel's inside, which also holds the cursor.
  const rowWidth = innerSize(size).width - 2
  const line = useMemo(
    () => findingRow(run, rows, locationColumn(session, run, rows, rowWidth), rowWidth),
    [session, run, rows, rowWidth],
  )
  return (
    <ListPanel
      {...size}
      title={joinWithDots([
        rows.length > 0 ? `Findings ${cursor + 1}/${rows.length}` : "Findings",
        view.round !== null && warning(`round ${view.round}`),
        view.filter && accent(`/${view.filter}`),
      ])}
      aside={tally(run, rows)}
      footnote={row ? `${dim(row.id)} ${decisionWithReason(run, row)}` : ""}
      focused={view.focus === "findings"}
      items={rows}
      cursor={cursor}
      cursorId={row?.id}
      onSelect={(at) => point(store, { selectedId: rows[at]?.id, focus: "findings", touched: true, scroll: {} })}
      line={line}
      empty={paragraph(whyEmpty(view), innerSize(size).width, dim)}
    />
  )
}

/** Counts the undecided findings. Only those that block have to be decided, or else verified. */
function tally(run: Run, rows: readonly Finding[]): string {
  const undecided = rows.filter(isUndecided)
  const blocking = undecided.filter((row) => isBlocking(run, row)).length
  const optional = undecided.length - blocking
  return joinWithDots([
    blocking > 0 && warning(`${blocking} to decide`),
    optional > 0 && `${optional} open, not blocking`,
  ])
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
