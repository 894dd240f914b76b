import { count } from "../../engine/base/text/printable.ts"
import { isWithCaller } from "../../integrations/conversation/rules.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import { leaveUndecided, reviewAgain, withAnswer } from "../../integrations/conversation/transitions.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { NEW_READER, type ReaderState } from "../reader/state.ts"
import type { InputLine } from "../state/line-editor.ts"
import { openTab, shownTab, tabsOf } from "./tabs.ts"

/** The state of one request's page. */
export interface PageState {
  reader: ReaderState
  showsConversation: boolean
  /** How far the conversation or the list of keys is scrolled. */
  top: number
  /** The note or feedback that is being typed, and whether it goes with accepting or declining. */
  input: (InputLine & { accepts: boolean }) | null
  showsKeys: boolean
  /** Whether the request is shown in place of its review. */
  reads: boolean
  notice: string | null
  /** What the last key did. */
  done: string | null
}

export const NEW_PAGE: PageState = {
  reader: NEW_READER,
  showsConversation: false,
  done: null,
  top: 0,
  input: null,
  showsKeys: false,
  reads: false,
  notice: null,
}

export interface InboxAction {
  /** Changes to the page. They are dropped if `move` fails. */
  set?: Partial<PageState>
  move?(conversation: Conversation): Conversation
  effect?: "quit" | "next" | "edit" | "toggle-mouse"
}

interface InboxBinding {
  keys: string[]
  help: string
  /** Whether the key also works while a review is shown, and while the key guard ignores other keys. */
  isGlobal?: true
  /** Whether the key works only on the conversation and the list of keys. In the reader it has the reader's meaning. */
  isForLists?: true
  /** Returns why the key is unavailable for this request, or false if it is available. */
  whyNot?(entry: QueueEntry): string | false
  hint?: { rank: number; text(entry: QueueEntry): string }
  /** Returns the key's action. `rows` is the number of rows that the page shows at once. */
  act(page: PageState, key: string, rows: number, entry: QueueEntry): InboxAction
}

const FAR = 1e7
const isDeciding = ({ conversation }: QueueEntry): boolean => conversation.request.stage === "deciding"
const acceptLabel = (entry: QueueEntry): string =>
  isDeciding(entry) || entry.conversation.request.type === "plan_approval" ? "approve" : "accept"
const withComments = ({ conversation: { request } }: QueueEntry): string =>
  request.comments.length > 0 ? ` with ${count(request.comments.length, "comment")}` : ""
const whyNoAnswer = ({ asks }: QueueEntry): string | false =>
  !asks && "This request asks nothing of you while it is under review."
const whyNoAccept = (entry: QueueEntry): string | false =>
  whyNoAnswer(entry) || (isWithCaller(entry.conversation.request) && "Only the agent can go on with this review.")
const openField = (accepts: boolean): InboxAction => ({ set: { input: { accepts, before: "", after: "" } } })
const scroll = (top: number): InboxAction => ({ set: { top } })

/** The inbox's keys. Key handling, the footer, the help tab and docs/keys.md all come from this table. */
export const INBOX_KEYS: InboxBinding[] = [
  {
    keys: ["y"],
    help: "Accept or approve",
    whyNot: whyNoAccept,
    hint: { rank: 0, text: acceptLabel },
    act: () => ({ move: (now) => withAnswer(now, true, "") }),
  },
  {
    keys: ["n"],
    help: "Decline, with feedback; your comments go with any answer",
    whyNot: whyNoAnswer,
    hint: { rank: 0, text: (entry) => `decline${withComments(entry)}` },
    act: () => openField(false),
  },
  {
    keys: ["Y"],
    help: "Accept or approve, with a note for the agent",
    whyNot: whyNoAccept,
    hint: { rank: 5, text: (entry) => `${acceptLabel(entry)} with a note` },
    act: () => openField(true),
  },
  {
    keys: ["R"],
    help: "Review a plan from the hook that has no verdict",
    whyNot: (entry) =>
      !(isDeciding(entry) && entry.conversation.turns.at(-1)?.kind === "notice") &&
      "R is for a plan from the hook whose review ended without a verdict.",
    hint: { rank: 2, text: () => "review it" },
    act: () => ({ move: reviewAgain }),
  },
  {
    keys: ["x"],
    help: "Leave a plan from the hook to Claude Code's dialog",
    whyNot: (entry) => !isDeciding(entry) && "x is for a plan from the hook, once its review has ended.",
    hint: { rank: 2, text: () => "decide in Claude Code" },
    act: () => ({ move: leaveUndecided }),
  },
  {
    keys: ["tab", "shift-tab"],
    help: "The rendered plan, its changes since the last version, the conversation, the source",
    hint: { rank: 1, text: () => "view" },
    act: (page, key, _, { conversation }) => {
      const tabs = tabsOf(conversation)
      const at = tabs.indexOf(shownTab(conversation, page)) + (key === "tab" ? 1 : -1)
      return { set: openTab(page, tabs.at(at % tabs.length)) }
    },
  },
  {
    keys: ["p"],
    help: "The plan, in the reader",
    act: (page) => ({ set: openTab(page, "Plan") }),
  },
  {
    keys: ["j", "down"],
    help: "Scroll down",
    isForLists: true,
    hint: { rank: 4, text: () => "scroll" },
    act: ({ top }) => scroll(top + 1),
  },
  { keys: ["k", "up"], help: "Scroll up", isForLists: true, act: ({ top }) => scroll(top - 1) },
  {
    keys: ["space", "pgdn", "J"],
    help: "A page down",
    isForLists: true,
    act: ({ top }, _, rows) => scroll(top + rows - 1),
  },
  { keys: ["pgup", "K"], help: "A page up", isForLists: true, act: ({ top }, _, rows) => scroll(top - rows + 1) },
  { keys: ["g", "home"], help: "To the top", isForLists: true, act: () => scroll(0) },
  { keys: ["G", "end"], help: "To the end", isForLists: true, act: () => scroll(FAR) },
  { keys: ["ctrl-n"], help: "Next request", isGlobal: true, act: () => ({ effect: "next" }) },
  {
    keys: ["ctrl-p"],
    help: "Switch between the findings and the request",
    isGlobal: true,
    whyNot: ({ session }) => !session && "This request has no review open here.",
    act: ({ reads }) => ({ set: { reads: !reads } }),
  },
  {
    keys: ["?"],
    help: "All keys",
    hint: { rank: 1, text: () => "keys" },
    act: ({ showsKeys }) => ({ set: { showsKeys: !showsKeys, top: 0 } }),
  },
  {
    keys: ["esc"],
    help: "Close the list of keys",
    isForLists: true,
    act: ({ showsKeys }) => (showsKeys ? { set: { showsKeys: false, top: 0 } } : {}),
  },
  {
    keys: ["q"],
    help: "Quit; no request is lost",
    hint: { rank: 1, text: () => "quit" },
    act: () => ({ effect: "quit" }),
  },
]

export function bindingOf(key: string): InboxBinding | undefined {
  return INBOX_KEYS.find(({ keys }) => keys.includes(key))
}
