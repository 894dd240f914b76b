import { type ReactElement, type RefObject, useMemo } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { keyHint, UNSETTLED } from "../components/footer.tsx"
import { inside, Lines, Panel } from "../components/panel.tsx"
import { TextInput } from "../components/text-input.tsx"
import { clamp, clipStart, dotted, mostThatFit, paragraph, type Size, spread } from "../text/layout.ts"
import { accent, bold, dim, inverse, warning } from "../text/style.ts"
import { INBOX_KEYS, type Page } from "./keys.ts"
import { KEYS_TAB, tabsOf } from "./tabs.ts"
import { situationOf, TYPE_NAMES } from "./wording.ts"

const MOST_INTRO_ROWS = 7

/** How far a page scrolls, which only drawing it tells. */
export interface Extent {
  room: number
  lastTop: number
}

interface Props extends Size {
  entry: QueueEntry
  page: Page
  isSettled: boolean
  extent: RefObject<Extent>
}

export function RequestPage({ entry, page, isSettled, extent, width, height }: Props): ReactElement {
  const { conversation } = entry
  const views = useMemo(() => tabsOf(conversation), [conversation])
  const tabs = page.showsKeys ? [KEYS_TAB] : views
  const tab = tabs.at(page.tab % tabs.length)
  const rows = useMemo(() => tab?.rows(width - 4) ?? [], [tab, width])
  const intro = introRows(entry, width)
  const size = { width, height: height - intro.length - (page.input ? 2 : 1) }
  const room = inside(size).height
  extent.current = { room, lastTop: Math.max(0, rows.length - room) }
  const top = clamp(page.top, 0, extent.current.lastTop)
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
      <Lines width={width} lines={[` ${isSettled ? hintsOf(entry, page, width) : dim(UNSETTLED)}`]} />
    </>
  )
}

function introRows(entry: QueueEntry, width: number): string[] {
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
    ...(entry.hasCaller ? [] : [dim("The agent is not waiting now. It gets your answer when it next asks.")]),
    ...blocking.map(({ id, title }) => `  ${dim(id)} ${oneLine(title)}`),
    ...paragraph(oneLine(description), width - 2),
  ]
  const shown =
    rows.length > MOST_INTRO_ROWS
      ? [...rows.slice(0, MOST_INTRO_ROWS - 1), dim("… the rest is under Conversation")]
      : rows
  return shown.map((row) => ` ${row}`)
}

function hintsOf(entry: QueueEntry, { input, notice }: Page, width: number): string {
  if (notice) return warning(notice)
  if (input) return [keyHint("enter", "send"), keyHint("esc", "cancel")].join("  ")
  const hints = INBOX_KEYS.flatMap(({ keys: [key = ""], hint, whyNot }) =>
    hint && !whyNot?.(entry) ? [{ rank: hint.rank, text: keyHint(key, hint.text(entry)) }] : [],
  )
  return mostThatFit(hints, width - 2, 2)
    .map(({ text }) => text)
    .join("  ")
}
