import type { Command } from "../../engine/schema/commands.ts"
import type { Edit } from "../../engine/schema/events.ts"
import { SEVERITIES } from "../../engine/schema/severity.ts"
import { editLine, type InputLine, lineText } from "../state/line-editor.ts"
import { selectedRow } from "../state/rows.ts"
import type { TextField, View } from "../state/view.ts"
import type { KeyAction } from "./binding.ts"

export function withLine(input: TextField, line: InputLine): Partial<View> {
  return { input: { ...input, ...line }, ...(input.purpose === "filter" && { filter: lineText(line).trim() }) }
}

/** Returns a key's action while a text field is open. */
export function typeKey(view: View, input: TextField, key: string): KeyAction | string {
  if (key === "esc" && "returnTo" in input) return { set: { input: null, selectedId: input.returnTo } }
  if (key === "esc") return { set: { input: null, ...(input.purpose === "filter" && { filter: "" }) } }
  if (key === "ctrl-g") return { effect: "edit" }
  if (key === "enter") return submit(view, input)
  if (key === "tab" && input.purpose === "add") {
    return { set: { input: { ...input, severity: SEVERITIES[SEVERITIES.indexOf(input.severity) + 1] ?? "blocker" } } }
  }
  return { set: withLine(input, editLine(input, key)) }
}

function amend(edit: Edit, typed: string): KeyAction {
  // The text field holds no carriage returns, so they are put back for a file that has them.
  const text = (edit.old + edit.new).includes("\r\n") ? typed.replaceAll("\n", "\r\n") : typed
  if (text === edit.new) return { set: { input: null } }
  return { send: { type: "amend", edit: edit.id, text }, set: { input: null, confirmation: "Changed the edit" } }
}

function submit(view: View, input: TextField): KeyAction | string {
  const text = lineText(input).trim()
  const send = (command: Command): KeyAction => ({ send: command, set: { input: null } })
  switch (input.purpose) {
    case "filter":
      return { set: { input: null, selectedId: selectedRow(view)?.id ?? view.selectedId } }
    case "note":
    case "reason":
      return {
        send: { type: "note", id: input.id, text },
        set: {
          input: null,
          selectedId: input.returnTo,
          confirmation: `${text ? "Saved the" : "No"} ${input.purpose} for ${input.id}`,
        },
      }
    case "amend":
      return amend(input.edit, lineText(input))
    case "ask":
      return {
        send: { type: "ask", topic: input.topic, question: text },
        set: { input: null, asked: input.topic, scroll: { ...view.scroll, detail: 0 } },
      }
    case "send-back":
      return send({ type: "send-back", note: text })
    case "reply":
      return text ? send({ type: "reply", question: input.question, answer: text }) : "Write an answer first."
    case "add": {
      const [, named, line, title = text] = /^(?:(\S+):)?([1-9]\d*):\s+(.+)$/s.exec(text) ?? []
      if (!title) return "Say what is wrong first."
      const { target, current } = view.run
      const shown = target.kind === "plan" ? target.path : (selectedRow(view)?.lead ?? current.diff?.files[0])?.path
      const path = named ?? shown ?? ""
      if (named && !current.documents.some((own) => own.path === named)) return `${named} is not under review.`
      return send({ type: "add", severity: input.severity, title, path, line: line ? Number(line) : null })
    }
  }
}
