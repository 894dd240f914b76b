import type { Command } from "../../engine/schema/commands.ts"
import type { Panes } from "../state/live.ts"
import type { Screen, View } from "../state/view.ts"

/**
 * What a key does: it sends a command, changes the view, or both. If the command is refused, the view is not changed.
 */
export interface KeyAction {
  send?: Command
  set?: Partial<View>
  effect?: "quit" | "edit" | "toggle-mouse"
  /** Text for the clipboard. */
  copy?: string
}

export interface Binding {
  keys: string[]
  /** The label for the keys in the help and the footer. By default it is their names. */
  shown?: string
  /** The screens on which the keys work. By default they work on all. */
  screens?: Screen[]
  help: string
  /** The hint in the footer. When the footer is too narrow, hints with the highest rank are dropped first. */
  hint?: { rank: number; text: string | ((view: View) => string | undefined) }
  /** Returns the key's action, or a message that says why the key is unavailable. */
  act(view: View, key: string, panes: Panes): KeyAction | string
}

export interface KeySection {
  title: string
  bindings: Binding[]
}

/** Whether an action would change the run, its files or its pull request, at once or after the user has typed something. */
export function changesRun({ send, effect, set }: KeyAction): boolean {
  const purpose = (set?.input ?? set?.reader?.field)?.purpose
  const startsWriting = purpose !== undefined && !["filter", "search", "line"].includes(purpose)
  return send !== undefined || effect === "edit" || set?.posting !== undefined || startsWriting
}

export function keyLabel(binding: Binding): string {
  return binding.shown ?? binding.keys.join(" ")
}
