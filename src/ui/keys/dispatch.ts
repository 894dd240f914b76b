import { inReader } from "../reader/in-review.tsx"
import { pasteInReader, pressInReader } from "../reader/keys/keymap.ts"
import { insert } from "../state/line-editor.ts"
import { NO_FEEDBACK, type ReviewStore } from "../state/store.ts"
import { screenOf, type View } from "../state/view.ts"
import { changesRun, type KeyAction } from "./binding.ts"
import { bindingsOn, KEYMAP } from "./keymap.ts"
import { latinKey, layoutNotice } from "./layouts.ts"
import { typeKey, withLine } from "./typing.ts"

/** Handles one key press. What needs the terminal, such as quitting or copying, is returned to the caller. */
export function press(store: ReviewStore, typed: string): Pick<KeyAction, "effect" | "copy"> {
  const { view, session } = store
  const before = view.getState()
  const action = actionOf(store, typed)
  if (typeof action === "string" || (before.whyReadOnly && changesRun(action))) {
    view.setState({ ...NO_FEEDBACK, notice: typeof action === "string" ? action : before.whyReadOnly })
    return {}
  }
  view.setState({ ...NO_FEEDBACK, touched: before.touched || screenOf(before) === "triage" })
  const refusal = action.send && session.send(action.send)
  view.setState(refusal ? { notice: refusal } : { ...action.set })
  if (!refusal && action.send?.type === "add") {
    view.setState({ selectedId: session.run.findings.at(-1)?.id ?? null, round: null, filter: "", scroll: {} })
  }
  return action
}

function actionOf(store: ReviewStore, typed: string): KeyAction | string {
  const view = store.view.getState()
  if (view.reading) return inReader(store, (page) => pressInReader(page, typed))
  if (view.input) return typeKey(view, view.input, typed)
  const key = latinKey(typed)
  const binding = bindingsOn(screenOf(view)).find(({ keys }) => keys.includes(key))
  return binding?.act(view, key, store.live.getState().panes) ?? whyUnbound(view, key)
}

/** Inserts pasted text into the open text field. Without one it is ignored, so that it never acts as key presses. */
export function paste(store: ReviewStore, text: string): void {
  const { view } = store
  const { input, reading } = view.getState()
  if (reading) view.setState({ ...inReader(store, (page) => pasteInReader(page, text)).set })
  else view.setState(input ? withLine(input, insert(input, text)) : { notice: "Pasted text is ignored here." })
}

function whyUnbound(view: View, key: string): KeyAction | string {
  const elsewhere = KEYMAP.find(({ bindings }) => bindings.some(({ keys }) => keys.includes(key)))
  if (!elsewhere) return layoutNotice(key) ?? {}
  if (view.overlay) return "Close this page with esc first."
  if (elsewhere.title === "Triage") return `${key} acts on a finding: esc shows the table.`
  return `${key} does nothing on this screen. ? lists the keys.`
}
