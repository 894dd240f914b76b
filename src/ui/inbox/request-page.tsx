import { useInput, usePaste } from "ink"
import { type ReactElement, useMemo, useState } from "react"
import { createStore, useStore } from "zustand"
import { oneLine } from "../../engine/text/printable.ts"
import type { Desk, Entry } from "../../integrations/inbox/desk.ts"
import { keyHint } from "../components/footer.tsx"
import { inside, Lines, Panel } from "../components/panel.tsx"
import { TextInput } from "../components/text-input.tsx"
import { decodeKeys } from "../keys/decode.ts"
import { insert } from "../state/line-editor.ts"
import { clamp, clipStart, dotted, mostThatFit, paragraph, type Size, spread } from "../text/layout.ts"
import { accent, bold, dim, inverse } from "../text/style.ts"
import { bindingsFor, type Page, pressOnPage } from "./keys.ts"
import { tabsOf } from "./tabs.ts"
import { useSettled } from "./use-settled.ts"
import { situationOf, TYPE_NAMES } from "./wording.ts"

const MOST_INTRO_ROWS = 7

interface Props extends Size {
  desk: Desk
  entry: Entry
  /** A page that is not shown keeps its place and its half-written note. */
  isShown: boolean
  onQuit(): void
}

export function RequestPage({ desk, entry, isShown, onQuit, width, height }: Props): ReactElement | null {
  const { conversation } = entry
  const [store] = useState(() => createStore<Page>(() => ({ tab: 0, top: 0, input: null })))
  const page = useStore(store)
  const { isSettled, admits } = useSettled(isShown, `${conversation.request.stage} ${entry.asks}`)
  const tabs = useMemo(() => tabsOf(conversation), [conversation])
  const tab = tabs.at(page.tab % tabs.length)
  const rows = useMemo(() => (isShown ? (tab?.rows(width - 4) ?? []) : []), [isShown, tab, width])
  const intro = introRows(entry, width)
  const size = { width, height: height - intro.length - (page.input ? 2 : 1) }
  const room = inside(size).height
  const within = (top: number): number => clamp(top, 0, Math.max(0, rows.length - room))

  function press(key: string): void {
    const now = store.getState()
    if (!admits()) return
    const { set, move, quit } = pressOnPage(entry, { ...now, top: within(now.top) }, key, room)
    if (set) store.setState(set)
    if (move) desk.move(conversation, move)
    if (quit) onQuit()
  }
  useInput((input, modifiers) => decodeKeys(input, modifiers).forEach(press), { isActive: isShown })
  usePaste((text) => store.setState(({ input }) => ({ input: input && { ...input, ...insert(input, text) } })), {
    isActive: isShown,
  })
  if (!isShown) return null

  const top = within(page.top)
  const below = rows.length - room - top
  const names = tabs.map(({ name }) => (name === tab?.name ? inverse(` ${name} `) : ` ${name} `))
  return (
    <>
      <Lines width={width} lines={intro} />
      <Panel
        {...size}
        title={names.join("")}
        footnote={below > 0 ? dim(`j ↓ ${below} more`) : ""}
        lines={rows.slice(top, top + room)}
        window={{ top, total: rows.length }}
      />
      {page.input && (
        <TextInput
          label={accent(page.input.accepts ? "Note ›" : "Decline ›")}
          line={page.input}
          placeholder={page.input.accepts ? "it goes to the agent with your yes" : "feedback: what should change?"}
          width={width}
        />
      )}
      <Lines
        width={width}
        lines={[` ${isSettled ? hintsOf(entry, page, width) : dim("Keys work after a short pause.")}`]}
      />
    </>
  )
}

function introRows(entry: Entry, width: number): string[] {
  const { agent, root, request } = entry.conversation
  const { target, type, description, stage, result } = request
  const [situation, style] = situationOf(entry)
  const from = dotted([oneLine(agent), dim(clipStart(oneLine(root), width >> 2))])
  const room = width - Bun.stringWidth(from) - TYPE_NAMES[type].length - 8
  const name = clipStart(oneLine(target.kind === "plan" ? target.path : target.label), Math.max(8, room))
  const blocking = stage === "deciding" ? (result?.findings ?? []).filter(({ blocks }) => blocks) : []
  const rows = [
    spread(dotted([accent(bold(TYPE_NAMES[type])), name]), from, width - 2),
    ...paragraph(situation, width - 2, style),
    ...(entry.isAttended ? [] : [dim("The agent is not waiting now. It gets your answer when it next asks.")]),
    ...blocking.map(({ id, title }) => `  ${dim(id)} ${oneLine(title)}`),
    ...paragraph(oneLine(description), width - 2),
  ]
  const shown =
    rows.length > MOST_INTRO_ROWS
      ? [...rows.slice(0, MOST_INTRO_ROWS - 1), dim("… the rest is under Conversation")]
      : rows
  return shown.map((row) => ` ${row}`)
}

function hintsOf(entry: Entry, { input }: Page, width: number): string {
  if (input) return [keyHint("enter", "send"), keyHint("esc", "cancel")].join("  ")
  const hints = bindingsFor(entry).flatMap(({ keys: [key = ""], hint }) =>
    hint ? [{ rank: hint.rank, text: keyHint(key, hint.text(entry)) }] : [],
  )
  return mostThatFit(hints, width - 2, 2)
    .map(({ text }) => text)
    .join("  ")
}
