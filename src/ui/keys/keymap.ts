import type { Screen } from "../state/view.ts"
import type { Binding, KeySection } from "./binding.ts"
import { NAVIGATION } from "./navigation.ts"
import { POSTING } from "./posting.ts"
import { APPROVAL, PAUSE, PERMIT, QUESTION, RESULT } from "./prompts.ts"
import { TRIAGE } from "./triage.ts"

/** A review's keys. Key handling, the footer, the help screen and docs/keys.md all come from this table. */
export const KEYMAP: KeySection[] = [
  { title: "Triage", bindings: TRIAGE },
  { title: "Diff approval", bindings: APPROVAL },
  { title: "Question", bindings: QUESTION },
  { title: "A command without a sandbox", bindings: PERMIT },
  { title: "Pause", bindings: PAUSE },
  { title: "Result", bindings: RESULT },
  { title: "Pull request", bindings: POSTING },
  { title: "Getting around", bindings: NAVIGATION },
]

export function bindingsOn(screen: Screen): Binding[] {
  return KEYMAP.flatMap(({ bindings }) => bindings).filter(({ screens }) => screens?.includes(screen) ?? true)
}
