import { answer, leaveUndecided, reviewAgain } from "../../integrations/conversation/moves.ts"
import type { Conversation } from "../../integrations/conversation/schema.ts"
import type { Entry } from "../../integrations/inbox/desk.ts"
import { editLine, type Line, textOf } from "../state/line-editor.ts"

export interface Page {
  tab: number
  top: number
  /** The words that go with a yes or a no. */
  input: (Line & { accepts: boolean }) | null
}

export interface PageAction {
  set?: Partial<Page>
  move?(conversation: Conversation): Conversation
  quit?: true
}

interface PageBinding {
  keys: string[]
  when?(entry: Entry): boolean
  hint?: { rank: number; text(entry: Entry): string }
  act(page: Page, key: string, rows: number): PageAction
}

const FAR = 1e7
const asks = ({ asks }: Entry): boolean => asks
const isDeciding = ({ conversation }: Entry): boolean => conversation.request.stage === "deciding"
const yes = (entry: Entry): string =>
  isDeciding(entry) || entry.conversation.request.type === "plan_approval" ? "approve" : "accept"
const write = (accepts: boolean): PageAction => ({ set: { input: { accepts, before: "", after: "" } } })

const BINDINGS: PageBinding[] = [
  { keys: ["y"], when: asks, hint: { rank: 0, text: yes }, act: () => ({ move: (now) => answer(now, true, "") }) },
  { keys: ["n"], when: asks, hint: { rank: 0, text: () => "decline" }, act: () => write(false) },
  { keys: ["Y"], when: asks, hint: { rank: 3, text: (entry) => `${yes(entry)} with a note` }, act: () => write(true) },
  {
    keys: ["R"],
    when: (entry) => isDeciding(entry) && entry.conversation.turns.at(-1)?.kind === "notice",
    hint: { rank: 2, text: () => "review it" },
    act: () => ({ move: reviewAgain }),
  },
  {
    keys: ["x"],
    when: isDeciding,
    hint: { rank: 2, text: () => "decide in Claude Code" },
    act: () => ({ move: leaveUndecided }),
  },
  {
    keys: ["tab", "shift-tab"],
    hint: { rank: 1, text: () => "view" },
    act: ({ tab }, key) => ({ set: { tab: tab + (key === "tab" ? 1 : -1), top: 0 } }),
  },
  { keys: ["j", "down"], hint: { rank: 4, text: () => "scroll" }, act: ({ top }) => ({ set: { top: top + 1 } }) },
  { keys: ["k", "up"], act: ({ top }) => ({ set: { top: top - 1 } }) },
  { keys: ["space", "pgdn", "J"], act: ({ top }, _, rows) => ({ set: { top: top + rows - 1 } }) },
  { keys: ["pgup", "K"], act: ({ top }, _, rows) => ({ set: { top: top - rows + 1 } }) },
  { keys: ["g", "home"], act: () => ({ set: { top: 0 } }) },
  { keys: ["G", "end"], act: () => ({ set: { top: FAR } }) },
  { keys: ["q"], hint: { rank: 1, text: () => "quit" }, act: () => ({ quit: true }) },
]

export function bindingsFor(entry: Entry): PageBinding[] {
  return BINDINGS.filter(({ when }) => when?.(entry) ?? true)
}

/** `rows` is how many the page shows at once. */
export function pressOnPage(entry: Entry, page: Page, key: string, rows: number): PageAction {
  const { input } = page
  if (!input)
    return (
      bindingsFor(entry)
        .find(({ keys }) => keys.includes(key))
        ?.act(page, key, rows) ?? {}
    )
  if (key === "esc") return { set: { input: null } }
  if (key !== "enter") return { set: { input: { ...input, ...editLine(input, key) } } }
  return { set: { input: null }, move: (now) => answer(now, input.accepts, textOf(input).trim()) }
}
