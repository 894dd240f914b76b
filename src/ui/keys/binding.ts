import type { Command } from "../../engine/schema/commands.ts"
import type { Panes } from "../state/live.ts"
import type { Screen, View } from "../state/view.ts"

/** What a key does. `set` takes effect only if `send` is not refused. */
export interface Action {
  send?: Command
  set?: Partial<View>
  effect?: "quit" | "edit"
}

export interface Binding {
  keys: string[]
  /** How the keys are written, where their names in a row would not do. */
  shown?: string
  /** Every screen, if left out. */
  screens?: Screen[]
  help: string
  /** Its words in the footer. The highest rank is the first to go when room is short. */
  hint?: { rank: number; text: string | ((view: View) => string | undefined) }
  /** A string is the reason why the key does nothing now. */
  act(view: View, key: string, panes: Panes): Action | string
}

export interface Section {
  title: string
  bindings: Binding[]
}

export function keysOf(binding: Binding): string {
  return binding.shown ?? binding.keys.join(" ")
}
