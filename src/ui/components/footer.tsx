import type { ReactElement } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import { refusalOf } from "../../engine/rules/interpret.ts"
import { type Binding, changesRun, type KeyAction, keyLabel } from "../keys/binding.ts"
import { bindingsOn } from "../keys/keymap.ts"
import { useView } from "../state/store.ts"
import { screenOf, type TextField, type View } from "../state/view.ts"
import { inputRows } from "../text/input.ts"
import { clip, mostThatFit } from "../text/layout.ts"
import { accent, bold, dim, good, severityLabel, warning } from "../text/style.ts"
import { StyledLines } from "./panel.tsx"

const PLACEHOLDERS: Record<TextField["purpose"], string> = {
  filter: "words, a severity, a reviewer or a state",
  note: "for the fixer",
  reason: "why you reject it; reports show this",
  amend: "empty, so the old text is deleted",
  add: "what is wrong; begin with “12: ” to name a line",
  "send-back": "what should the fixer do differently?",
  reply: "your answer",
  ask: "your question; the answer decides nothing",
}

export const KEY_GUARD_HINT = "Keys work after a short pause."

export function keyHint(keys: string, text: string): string {
  return `${accent(bold(keys))} ${text}`
}

export const WRITING_HINTS = [keyHint("ctrl-j", "new line"), keyHint("ctrl-g", "editor")]

export function footerHeight(view: View, width: number): number {
  return fieldRows(view, width).length + 1
}

function fieldRows({ input }: View, width: number): string[] {
  return input ? inputRows({ label: labelOf(input), line: input, placeholder: PLACEHOLDERS[input.purpose], width }) : []
}

export function Footer({ width, isSettled = true }: { width: number; isSettled?: boolean }): ReactElement {
  const view = useView()
  const { input, notice, confirmation } = view
  const done = confirmation ? [good(`✓ ${confirmation} `)] : []
  const hints = input
    ? inputHints(input)
    : [...done, ...screenHints(view, width - 2 - Bun.stringWidth(done.join("")) - 2 * done.length)]
  const text = notice ? warning(oneLine(notice)) : isSettled ? hints.join("  ") : dim(KEY_GUARD_HINT)
  return <StyledLines width={width} lines={[...fieldRows(view, width), ` ${clip(text, width - 1)}`]} />
}

function labelOf(input: TextField): string {
  if (input.purpose === "add") return `${accent("New")} ${severityLabel(input.severity)}${accent(" finding ›")}`
  if (input.purpose === "ask") {
    return accent(`Ask about ${"finding" in input.topic ? input.topic.finding : `line ${input.topic.line}`} ›`)
  }
  if (input.purpose === "reason") return accent(`Reason for rejecting ${input.id} ›`)
  const names = { amend: "New text", filter: "Filter", "send-back": "Send back", reply: "Answer" }
  return accent(`${input.purpose === "note" ? `Note on ${input.id}` : names[input.purpose]} ›`)
}

function inputHints({ purpose }: TextField): string[] {
  const severity = purpose === "add" ? [keyHint("tab", "severity")] : []
  return [
    keyHint("enter", "done"),
    ...severity,
    ...(purpose === "filter" ? [] : WRITING_HINTS),
    keyHint("esc", "cancel"),
  ]
}

function screenHints(view: View, width: number): string[] {
  const hints = bindingsOn(screenOf(view)).flatMap((binding) => {
    const { hint } = binding
    const words = typeof hint?.text === "function" ? hint.text(view) : hint?.text
    return hint && words && !isPointless(view, binding)
      ? [{ binding, words, rank: hint.rank, text: `${keyLabel(binding)} ${words}` }]
      : []
  })
  return mostThatFit(hints, width, 2).map(({ binding, words, text }) =>
    isEnabled(view, binding) ? keyHint(keyLabel(binding), words) : dim(text),
  )
}

function actionOf(view: View, binding: Binding): KeyAction | string {
  return binding.act(view, binding.keys[0] ?? "", new Map())
}

/** For a read-only run, the footer leaves out the keys that would change it. */
function isPointless(view: View, binding: Binding): boolean {
  if (!view.whyReadOnly) return false
  const action = actionOf(view, binding)
  return typeof action === "string" || changesRun(action)
}

function isEnabled(view: View, binding: Binding): boolean {
  const action = actionOf(view, binding)
  return typeof action !== "string" && !(action.send && refusalOf(view.run, action.send))
}
