import { useApp, useInput, usePaste, useStdin, useStdout } from "ink"
import { copyText } from "../clipboard.ts"
import { editText, locationToEdit, runEditor } from "../editor.ts"
import { Keyboard } from "../keyboard.ts"
import { mouseMessage } from "../mouse.ts"
import { editInReader } from "../reader/in-review.tsx"
import type { ReviewStore } from "../state/store.ts"
import { decodeKeys } from "./decode.ts"
import { paste, press } from "./dispatch.ts"
import { withLine } from "./typing.ts"

export type Exit = "quit" | "interrupted"

/** Blocks key presses that the user may have meant for something else. */
export interface KeyGuard {
  isSettled: boolean
  /** Whether the key that was just pressed may act. It is called once for each key. */
  admits(): boolean
}

/** Handles a review's keys and pastes. While it is `hidden`, only quitting works, so that nothing is decided unseen. */
export function useKeys(store: ReviewStore, onExit: (exit: Exit) => void, hidden: boolean, keyGuard?: KeyGuard): void {
  const { suspendTerminal } = useApp()
  const { stdin } = useStdin()
  const { stdout } = useStdout()

  /** Opens the editor on the text that is being typed, or else on the file under review. */
  async function edit(): Promise<void> {
    const { input, reading } = store.view.getState()
    if (reading) return suspendTerminal(() => editInReader(store))
    if (input) {
      return suspendTerminal(async () => {
        const {
          line: { before, after },
          notice,
        } = await editText(input, input.purpose === "amend" ? input.edit.path : undefined)
        store.view.setState({ ...withLine(input, { before, after }), notice })
      })
    }
    if (store.session.run.target.pull) {
      return store.view.setState({ notice: "A pull request is read from its commit, so there is no file to edit." })
    }
    const location = locationToEdit(store.session, store.view.getState())
    await suspendTerminal(async () => store.view.setState({ notice: (await runEditor(location)) ?? null }))
    store.session.refresh()
  }

  function toggleMouse(): void {
    const isTaken = stdin instanceof Keyboard && stdin.toggleMouse()
    store.view.setState({ confirmation: mouseMessage(isTaken) })
  }

  usePaste((text) => paste(store, text))
  useInput((input, modifiers) => {
    for (const key of decodeKeys(input, modifiers)) {
      if (key === "ctrl-c") return onExit("interrupted")
      if (keyGuard && !keyGuard.admits()) continue
      if (hidden && key === "q") return onExit("quit")
      const { effect, copy } = hidden ? {} : press(store, key)
      if (copy) copyText(copy, stdout)
      if (effect === "toggle-mouse") toggleMouse()
      if (effect === "quit") return onExit("quit")
      if (effect === "edit") return void edit()
    }
  })
}
