import { NEW_READER } from "../reader/state.ts"
import { selectedRow } from "../state/rows.ts"
import { attentionKey } from "../state/update-view.ts"
import { screenOf, type View } from "../state/view.ts"
import type { Binding, KeyAction } from "./binding.ts"

/** Opens the reader where the user left it or, if they have chosen a finding since, at that finding. */
function openReader(view: View): KeyAction | string {
  const { run, reader } = view
  if (run.authoring) return `The ${run.authoring.role} has written nothing to read yet.`
  const row = screenOf(view) === "triage" && view.touched ? selectedRow(view) : undefined
  const cursor = row && row.id !== view.leftReaderAt && { path: row.lead.path, line: row.lead.line ?? 0, tag: row.id }
  const atRow = cursor && { cursor, offset: reader.size.height >> 1, folded: [], evidence: null, anchor: null }
  return { set: { reading: { need: attentionKey(view) }, overlay: null, reader: { ...reader, ...atRow } } }
}

/** Opens the reader on everything that has changed since the first round. */
function openChanges(view: View): KeyAction | string {
  const { run, reader } = view
  const changed = run.rounds.filter(({ snapshot }) => snapshot.sha256 !== run.current.sha256)
  if (changed[0]?.number !== 1) return "The text has not changed since the start."
  const comparison = changed.length > 1 ? 1 : 0
  return { set: { reading: { need: attentionKey(view) }, reader: { ...NEW_READER, size: reader.size, comparison } } }
}

export const READ_CHANGES: Binding = {
  keys: ["D"],
  screens: ["triage", "result"],
  help: "Read all that has changed since the start",
  hint: {
    rank: 3,
    text: (view) =>
      (view.whyReadOnly || screenOf(view) === "result") && typeof openChanges(view) !== "string"
        ? "changes"
        : undefined,
  },
  act: openChanges,
}

export const OPEN_READER: Binding = {
  keys: ["p"],
  help: "Read the plan or the change, and comment on it",
  hint: { rank: 2, text: ({ run, overlay }) => (run.authoring || overlay ? undefined : "read") },
  act: openReader,
}
