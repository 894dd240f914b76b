import { type ReactElement, type RefObject, useMemo } from "react"
import { oneLine } from "../../engine/base/text/printable.ts"
import type { QueueEntry } from "../../integrations/inbox/queue.ts"
import { KEY_GUARD_HINT } from "../components/footer.tsx"
import { innerSize, Panel, StyledLines } from "../components/panel.tsx"
import { footerRows, hint, type KeyHint, keyRows, readerHints, statusLine, WRITING } from "../reader/hints.ts"
import { READER_KEYS } from "../reader/keys/keymap.ts"
import { type Page, pageOf } from "../reader/page.ts"
import { Reader } from "../reader/reader.tsx"
import type { ReaderState } from "../reader/state.ts"
import { inputRows } from "../text/input.ts"
import { clamp, clipStart, joinWithDots, paragraph, type Size, sections, spread } from "../text/layout.ts"
import { accent, bold, dim, inverse } from "../text/style.ts"
import { INBOX_KEYS, type PageState } from "./keys.ts"
import { materialOfRequest } from "./material.ts"
import { isReadersKey, showsReader } from "./press.ts"
import { conversationRows, shownTab, tabsOf } from "./tabs.ts"
import { requestStatus, TYPE_NAMES } from "./wording.ts"

/** The reader's keys that work on a request, which has no findings and no run. */
const PLAN_KEYS = READER_KEYS.filter(
  ({ keys }) => !keys.some((key) => "a r w W R y e E J p ? q".split(" ").includes(key)),
)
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
  onChange(change: Partial<ReaderState>): void
}

export function RequestPage({ entry, page, isSettled, extent, onChange, width, height }: Props): ReactElement {
  const { conversation } = entry
  const intro = introRows(entry, width)
  const field = fieldRows(page, width)
  const size = { width, height: height - intro.length - field.length }
  const shown = showsReader(page) ? pageOf(materialOfRequest(entry), { ...page.reader, size }) : undefined
  const tab = shownTab(conversation, page)
  const title = tabsOf(conversation)
    .map((name) => (name === tab ? inverse(` ${name} `) : ` ${name} `))
    .join("")
  const footer = {
    message: isSettled ? statusLine(page.notice, page.done) : dim(KEY_GUARD_HINT),
    hints: hintsOf(entry, page, shown),
    above: field,
  }
  return (
    <>
      <StyledLines width={width} lines={intro} />
      {shown ? (
        <Reader page={shown} onChange={onChange} title={title} {...footer} />
      ) : (
        <>
          <List entry={entry} page={page} extent={extent} title={title} width={width} height={size.height - 1} />
          <StyledLines width={width} lines={footerRows(footer, width)} />
        </>
      )}
    </>
  )
}

/** Shows the conversation, or the list of keys. */
function List({
  entry,
  page,
  extent,
  title,
  ...size
}: Size & Pick<Props, "entry" | "page" | "extent"> & { title: string }): ReactElement {
  const { width, height: room } = innerSize(size)
  const rows = useMemo(
    () =>
      page.showsKeys
        ? sections(
            keyRows(
              INBOX_KEYS.filter(({ isForLists }) => !isForLists),
              width,
            ),
            [bold("In the plan"), ...keyRows(PLAN_KEYS, width)],
          )
        : conversationRows(entry.conversation, width),
    [page.showsKeys, entry.conversation, width],
  )
  extent.current = { room, lastTop: Math.max(0, rows.length - room) }
  const top = clamp(page.top, 0, extent.current.lastTop)
  const below = rows.length - room - top
  return (
    <Panel
      {...size}
      title={page.showsKeys ? "Keys" : title}
      footnote={below > 0 ? dim(`j ↓ ${below} more`) : ""}
      lines={rows.slice(top, top + room)}
      window={{ top, total: rows.length }}
    />
  )
}

function fieldRows({ input }: PageState, width: number): string[] {
  if (!input) return []
  const placeholder = input.accepts ? "it goes to the agent with your yes" : "feedback: what should change?"
  return inputRows({ label: accent(input.accepts ? "Note ›" : "Decline ›"), line: input, placeholder, width })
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

function hintsOf(entry: QueueEntry, page: PageState, shown: Page | undefined): KeyHint[] {
  if (page.input) return [hint("enter", "send"), ...WRITING, hint("esc", "cancel")]
  const isOwn = (key: string): boolean => !shown || !isReadersKey(page.reader, key)
  const own = INBOX_KEYS.flatMap(({ keys: [key = ""], hint: words, whyNot }) =>
    words && !whyNot?.(entry) && isOwn(key) ? [hint(key, words.text(entry), words.rank)] : [],
  )
  const isBusy = page.reader.field !== null || page.reader.focus !== "text"
  const readers = (shown ? readerHints(shown) : []).filter(({ key }) => isBusy || (!isOwn(key) && key !== "esc"))
  const isLast = ({ key }: KeyHint): number => Number(key === "?" || key === "q")
  return [...own, ...readers].toSorted((a, b) => isLast(a) - isLast(b))
}
