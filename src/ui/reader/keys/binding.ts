import type { Command } from "../../../engine/schema/commands.ts"
import type { Page } from "../page.ts"
import type { ReaderState } from "../state.ts"

/** What a key does in the reader. If `send` is refused, the rest is dropped, so that typed text is not lost. */
export interface ReaderAction {
  set?: Partial<ReaderState>
  send?: Command
  /** Why the key did nothing. */
  notice?: string
  /** What the key did. */
  done?: string
  /** `edit` opens the user's editor: on the text field if one is open, and otherwise on the cursor's line. */
  effect?: "close" | "quit" | "edit" | "toggle-mouse"
  /** Text for the clipboard. */
  copy?: string
}

export interface ReaderBinding {
  keys: string[]
  /** The label for the keys in the help and the footer. By default it is their names. */
  shown?: string
  help: string
  /** The hint in the footer. When the footer is too narrow, hints with the highest rank are dropped first. */
  hint?: { rank: number; text(page: Page): string | false | undefined }
  /** Returns the key's action, or a message that says why the key is unavailable. */
  act(page: Page, key: string): ReaderAction | string
}
