import { count } from "../../engine/base/text/printable.ts"
import type { CommandOf } from "../../engine/schema/commands.ts"
import type { Finding } from "../../engine/schema/state.ts"
import { isUnresolved } from "../../engine/state/select.ts"
import { isUndecided } from "../state/order.ts"
import { rowsOf, selectedRow } from "../state/rows.ts"
import type { View } from "../state/view.ts"
import type { Binding, KeyAction } from "./binding.ts"

// The actions of the keys that decide findings. Each acts only on what is on the screen, and says what it did.

type Ruling = CommandOf<"decide">["state"] | "verifying"

const CONFIRMATIONS: Record<Ruling, (what: string) => string> = {
  accepted: (what) => `Accepted ${what}`,
  rejected: (what) => `Rejected ${what}; n adds a reason`,
  skipped: (what) => `Skipped ${what}`,
  fixed: (what) => `Marked ${what} as done`,
  verifying: (what) => `Verifying ${what}`,
}

function whyOutOfFocus({ focus }: View): string | undefined {
  const isOnFinding = focus === "findings" || focus === "detail"
  return isOnFinding ? undefined : "That key acts on a finding. Press esc to go back to the findings."
}

/** Makes the action of a key that works on the selected finding. */
export function onRow(act: (row: Finding, view: View) => KeyAction | string): Binding["act"] {
  return (view) => {
    const row = selectedRow(view)
    return whyOutOfFocus(view) ?? (row ? act(row, view) : "There is no finding to act on.")
  }
}

function rule(ruling: Ruling, ids: string[], what: string): KeyAction {
  return {
    send: ruling === "verifying" ? { type: "verify", ids } : { type: "decide", ids, state: ruling },
    set: { confirmation: CONFIRMATIONS[ruling](what) },
  }
}

/** Returns the next undecided row or, if there is none, the next row below that only an agent or a rule has decided. */
function nextToDecide(view: View, row: Finding): Finding {
  const rows = rowsOf(view)
  const at = rows.indexOf(row)
  const below = rows.slice(at + 1)
  const isUnseen = (other: Finding): boolean => isUnresolved(other) && other.decision.by !== "user"
  return below.find(isUndecided) ?? rows.slice(0, at).find(isUndecided) ?? below.find(isUnseen) ?? row
}

/** Decides the selected finding, and moves on to the next one. */
export function decide(ruling: Ruling): Binding["act"] {
  return onRow((row, view) => {
    const { send, set } = rule(ruling, [row.id], row.id)
    return { send, set: { ...set, justDecided: row.id, selectedId: nextToDecide(view, row).id, scroll: {} } }
  })
}

export function decideAll(ruling: Ruling): Binding["act"] {
  return (view) => {
    if (view.zoomed) return "That key acts on the whole table. Press esc to see it."
    const ids = rowsOf(view).flatMap((row) => (isUndecided(row) ? [row.id] : []))
    if (ids.length === 0) return "No finding here is undecided."
    return whyOutOfFocus(view) ?? rule(ruling, ids, count(ids.length, "finding"))
  }
}

/** Takes back the last decision, and puts the cursor on its finding. */
export function undo(view: View): KeyAction | string {
  const ids = view.run.undoable.at(-1)?.map(({ id }) => id) ?? []
  const confirmation = `Undid ${ids.length === 1 ? `the decision on ${ids[0]}` : count(ids.length, "decision")}`
  const row = rowsOf(view).find(({ id }) => ids.includes(id))
  const shown = row ? { selectedId: row.id } : { selectedId: ids[0], filter: "", round: null }
  return whyOutOfFocus(view) ?? { send: { type: "undo" }, set: { ...shown, confirmation, scroll: {} } }
}

/** Opens the selected finding's note. Straight after a decision, the cursor goes back to that finding for the note. */
export const writeNote = onRow((row, { run, justDecided }) => {
  const { id, note, decision } = run.findings.find((finding) => finding.id === justDecided) ?? row
  const purpose = decision.state === "rejected" ? "reason" : "note"
  return { set: { selectedId: id, input: { purpose, id, returnTo: row.id, before: note, after: "" } } }
})
