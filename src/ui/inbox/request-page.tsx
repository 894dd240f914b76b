import { type ReactElement, type RefObject, useMemo } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { KEY_GUARD_HINT, keyHint } from "../components/footer.tsx"
import { innerSize, Panel, StyledLines } from "../components/panel.tsx"
import { inputRows } from "../text/input.ts"
import { clamp, clipStart, joinWithDots, mostThatFit, paragraph, type Size, spread } from "../text/layout.ts"
import { accent, bold, dim, inverse, warning } from "../text/style.ts"
import { INBOX_KEYS, type PageState } from "./keys.ts"
import { KEYS_TAB, tabsOf } from "./tabs.ts"
import { requestStatus, TYPE_NAMES } from "./wording.ts"

const MAX_INTRO_ROWS = 7

/** A page's visible height and largest scroll position. Drawing records them for the key handlers. */
export interface ScrollExtent {
  room: number
  lastTop: number
}

interface Props extends Size {
  entry: QueueEntry
  page: PageState
  isSettled: boolean
  extent: RefObject<ScrollExtent>
}

export function RequestPage({ entry, page, isSettled, extent, width, height }: Props): ReactElement {
  const { conversation } = entry
  const views = useMemo(() => tabsOf(conversation), [conversation])
  const tabs = page.showsKeys ? [KEYS_TAB] : views
  const tab = tabs.at(page.tab % tabs.length)
  const rows = useMemo(() => tab?.rows(width - 4) ?? [], [tab, width])
  const intro = introRows(entry, width)
  const field = page.input
    ? inputRows({
        label: accent(page.input.accepts ? "Note ›" : "Decline ›"),
        line: page.input,
        placeholder: page.input.accepts ? "it goes to the agent with your yes" : "feedback: what should change?",
        width,
      })
    : []
  const size = { width, height: height - intro.length - field.length - 1 }
  const room = innerSize(size).height
  extent.current = { room, lastTop: Math.max(0, rows.length - room) }
  const top = clamp(page.top, 0, extent.current.lastTop)
  const below = rows.length - room - top
  const names = tabs.map(({ name }) => (name === tab?.name ? inverse(` ${name} `) : ` ${name} `))
  return (
    <>
      <StyledLines width={width} lines={intro} />
      <Panel
        {...size}
        title={names.join("")}
        footnote={below > 0 ? dim(`j ↓ ${below} more`) : ""}
        lines={rows.slice(top, top + room)}
        window={{ top, total: rows.length }}
      />
      <StyledLines
        width={width}
        lines={[...field, ` ${isSettled ? hintsOf(entry, page, width) : dim(KEY_GUARD_HINT)}`]}
      />
    </>
  )
}

function introRows(entry: QueueEntry, width: number): string[] {
  const { agent, root, request } = entry.conversation
  const { target, type, description, stage, result } = request
  const [situation, style] = requestStatus(entry)
  const from = joinWithDots([oneLine(agent), dim(clipStart(oneLine(root), width >> 2))])
  const room = width - Bun.stringWidth(from) - TYPE_NAMES[type].length - 8
  const name = clipStart(oneLine(target.kind === "plan" ? target.path : target.label), Math.max(8, room))
  const blocking = stage === "deciding" ? (result?.findings ?? []).filter(({ blocks }) => blocks) : []
  const rows = [
    spread(joinWithDots([accent(bold(TYPE_NAMES[type])), name]), from, width - 2),
    ...paragraph(situation, width - 2, style),
    ...(entry.hasCaller ? [] : [dim("The agent is not waiting now. It gets your answer when it next asks.")]),
    ...blocking.map(({ id, title }) => `  ${dim(id)} ${oneLine(title)}`),
    ...paragraph(oneLine(description), width - 2),
  ]
  const shown =
    rows.length > MAX_INTRO_ROWS
      ? [...rows.slice(0, MAX_INTRO_ROWS - 1), dim("… the rest is under Conversation")]
      : rows
  return shown.map((row) => ` ${row}`)
}

function hintsOf(entry: QueueEntry, { input, notice }: PageState, width: number): string {
  if (notice) return warning(notice)
  if (input) return [keyHint("enter", "send"), keyHint("esc", "cancel")].join("  ")
  const hints = INBOX_KEYS.flatMap(({ keys: [key = ""], hint, whyNot }) =>
    hint && !whyNot?.(entry) ? [{ rank: hint.rank, text: keyHint(key, hint.text(entry)) }] : [],
  )
  return mostThatFit(hints, width - 2, 2)
    .map(({ text }) => text)
    .join("  ")
}
