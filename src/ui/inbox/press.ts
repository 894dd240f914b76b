import { withComment, withoutComment } from "../../integrations/conversation/comments.ts"
import { withAnswer } from "../../integrations/conversation/transitions.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { latinKey } from "../keys/layouts.ts"
import type { ReaderAction } from "../reader/keys/binding.ts"
import { pasteInReader, pressInReader } from "../reader/keys/keymap.ts"
import { type Page, pageOf } from "../reader/page.ts"
import type { ReaderState } from "../reader/state.ts"
import { editLine, insert, lineText } from "../state/line-editor.ts"
import { bindingOf, type InboxAction, type PageState } from "./keys.ts"
import { materialOfRequest } from "./material.ts"

// Sends a key or a paste to the open text field, the reader or the inbox's own keys.

export function showsReader({ showsKeys, showsConversation }: PageState): boolean {
  return !showsKeys && !showsConversation
}

/** Whether the reader takes a key that the inbox also uses, as it takes `n` while a search is shown. */
export function isReadersKey({ field, focus, search }: ReaderState, key: string): boolean {
  const binding = bindingOf(key)
  if (binding?.isGlobal) return false
  return !binding || binding.isForLists === true || field !== null || focus !== "text" || (key === "n" && search !== "")
}

export function pressOnPage(entry: QueueEntry, page: PageState, typed: string, rows: number): InboxAction {
  const { input } = page
  const key = input || page.reader.field ? typed : latinKey(typed)
  const binding = bindingOf(key)
  if (!input && showsReader(page) && isReadersKey(page.reader, key)) {
    return inReader(entry, page, (shown) => pressInReader(shown, key))
  }
  if (!input || binding?.isGlobal) {
    const notice = binding?.whyNot?.(entry)
    return notice ? { set: { notice } } : (binding?.act(page, key, rows, entry) ?? {})
  }
  if (key === "esc") return { set: { input: null } }
  if (key === "ctrl-g") return { effect: "edit" }
  if (key !== "enter") return { set: { input: { ...input, ...editLine(input, key) } } }
  return { set: { input: null }, move: (now) => withAnswer(now, input.accepts, lineText(input).trim()) }
}

export function pasteOnPage(entry: QueueEntry, page: PageState, text: string): InboxAction {
  const { input } = page
  return input
    ? { set: { input: { ...input, ...insert(input, text) } } }
    : inReader(entry, page, (shown) => pasteInReader(shown, text))
}

/** Runs one of the reader's handlers, and turns its result into an action of the inbox. */
function inReader(entry: QueueEntry, page: PageState, handle: (shown: Page) => ReaderAction): InboxAction {
  const material = materialOfRequest(entry)
  const { send, effect, notice = null, done = null, ...action } = handle(pageOf(material, page.reader))
  const reader = { ...page.reader, ...action.set }
  const set = { reader, notice, done }
  if (send && material.whyNoComments) return { set: { notice: material.whyNoComments } }
  if (send?.type === "comment") return { set, move: (now) => withComment(now, send.id, send.comment) }
  if (send?.type === "remove-comment") return { set, move: (now) => withoutComment(now, send.id) }
  if (effect === "edit" && !reader.field)
    return { set: { notice: "The agent edits its own plan. Press c to comment, or s to suggest new text." } }
  return { set, effect: effect === "close" ? undefined : effect }
}
