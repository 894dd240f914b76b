import { type ReactElement, useMemo } from "react"
import { lineAt } from "../../engine/base/text/lines.ts"
import { count, oneLine } from "../../engine/base/text/printable.ts"
import type { Edit, Proposal } from "../../engine/schema/events.ts"
import type { Run } from "../../engine/schema/state.ts"
import { findingsById } from "../../engine/state/select.ts"
import { type EditLayout, EditPair, fileOf, layOutEdit, RECORDS_ANSWERS } from "../components/edit-pair.tsx"
import { ListPanel } from "../components/list-panel.tsx"
import { point, useReviewStore, useView } from "../state/store.ts"
import { clamp, clipStart, type Size, spread } from "../text/layout.ts"
import { dim, good, severityCell, warning } from "../text/style.ts"

const SHORTEST_PAIR = 8

export function ApprovalScreen({ proposal, width, height }: Size & { proposal: Proposal }): ReactElement {
  const { run, choice, excludedEdits, zoomed } = useView()
  const store = useReviewStore()
  const { edits } = proposal
  const listHeight = zoomed ? 0 : clamp(edits.length + 2, 3, Math.floor(height / 3))
  const stack = useMemo(() => {
    const layOut = (edit: Edit): EditLayout =>
      layOutEdit(run, fileOf(proposal, edit), edit, width, zoomed ? 0 : Math.floor(width * 0.36))
    return stackOf(proposal.edits.slice(choice), layOut, height - listHeight)
  }, [run, proposal, choice, zoomed, width, height, listHeight])

  // The column fits one id, so that an edit for many findings does not take room from every title.
  const idWidth = Math.max(...edits.map(({ findings }) => findings[0]?.length ?? 0))

  function line(edit: Edit, room: number): string {
    const [finding] = findingsById(run, edit.findings)
    const about = finding
      ? `${dim(edit.findings.join(" ").padEnd(idWidth))} ${severityCell(finding.severity)} ${oneLine(finding.lead.title)}`
      : RECORDS_ANSWERS
    const place = clipStart(`${oneLine(edit.path)}:${lineAt(fileOf(proposal, edit), edit.start)}`, 24)
    return spread(`${excludedEdits.includes(edit.id) ? "[ ]" : good("[✓]")} ${about}`, dim(place), room)
  }

  return (
    <>
      {!zoomed && (
        <ListPanel
          focused
          width={width}
          height={listHeight}
          title={`Approve the fix ${choice + 1}/${edits.length}`}
          aside={
            partlyFixed(proposal, excludedEdits) ||
            unaddressed(run, proposal) ||
            dim("nothing is written until you press y")
          }
          items={edits}
          cursor={choice}
          line={line}
          onSelect={(at) => point(store, { choice: at, scroll: {} })}
        />
      )}
      {stack.map((item, at) => (
        <EditPair key={item.pair.edit.id} {...item} chosen={at === 0} />
      ))}
    </>
  )
}

/** Lays out as many edits as fit, one below another. The last one gets the remaining height. */
function stackOf(
  [edit, ...rest]: Edit[],
  layOut: (edit: Edit) => EditLayout,
  room: number,
): { pair: EditLayout; height: number }[] {
  if (!edit) return []
  const pair = layOut(edit)
  const left = room - pair.fullHeight
  if (rest.length === 0 || left < SHORTEST_PAIR) return [{ pair, height: room }]
  return [{ pair, height: pair.fullHeight }, ...stackOf(rest, layOut, left)]
}

function partlyFixed({ edits }: Proposal, excluded: readonly string[]): string {
  const ids = new Set(edits.flatMap(({ id, findings }) => (excluded.includes(id) ? findings : [])))
  return ids.size > 0 ? warning(`${[...ids].join(", ")} will stay unfixed`) : ""
}

function unaddressed(run: Run, { edits }: Proposal): string {
  const addressed = new Set(edits.flatMap(({ findings }) => findings))
  const left = run.findings.filter(({ id, decision }) => decision.state === "accepted" && !addressed.has(id))
  return left.length > 0 ? warning(`no edit for ${count(left.length, "accepted finding")}`) : ""
}
