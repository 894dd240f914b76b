import { useApp, useInput, usePaste } from "ink"
import { runEditor, spotToEdit } from "../editor.ts"
import type { Store } from "../state/store.ts"
import { decodeKeys } from "./decode.ts"
import { paste, press } from "./dispatch.ts"

export type Exit = "quit" | "interrupted"

/** Holds keys back that may have been meant for something else. */
export interface Gate {
  isSettled: boolean
  /** Asked for each key. */
  admits(): boolean
}

/** While the screen is `hidden` only quitting works: nothing is decided unseen. */
export function useKeys(store: Store, onExit: (exit: Exit) => void, hidden: boolean, gate?: Gate): void {
  const { suspendTerminal } = useApp()

  async function edit(): Promise<void> {
    const spot = spotToEdit(store.session, store.view.getState())
    await suspendTerminal(async () => store.view.setState({ notice: (await runEditor(spot)) ?? null }))
    store.session.refresh()
  }

  usePaste((text) => paste(store, text))
  useInput((input, modifiers) => {
    for (const key of decodeKeys(input, modifiers)) {
      if (key === "ctrl-c") return onExit("interrupted")
      if (gate && !gate.admits()) continue
      const effect = hidden ? key === "q" && "quit" : press(store, key)
      if (effect === "quit") return onExit("quit")
      if (effect === "edit") return void edit()
    }
  })
}
