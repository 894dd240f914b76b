import { Box } from "ink"
import { type ReactElement, useLayoutEffect } from "react"
import { count, oneLine } from "../../engine/base/text/printable.ts"
import { innerSize, Panel, StyledLines } from "../components/panel.tsx"
import { inputRows } from "../text/input.ts"
import { clamp, clip, clipStart, joinWithDots, paragraph, type Size, sections } from "../text/layout.ts"
import { accent, bold, dim, severityCell, warning } from "../text/style.ts"
import { type FooterText, footerRows, keyRows, readerHints } from "./hints.ts"
import { READER_KEYS } from "./keys/keymap.ts"
import { bySections } from "./keys/moving.ts"
import { clickOnOutline, clickOnText, useMouseActions, WHEEL_ROWS, wheelOverText } from "./mouse.ts"
import { detailOf } from "./note-rows.ts"
import { outlineRows, outlineWindow } from "./outline.ts"
import { findingUnderCursor, indexInAll, type Page } from "./page.ts"
import { matchesOf } from "./search.ts"
import type { ReaderState } from "./state.ts"
import { selectedRange, visibleRows } from "./viewport.ts"

interface Props extends Partial<FooterText> {
  /** The page, whose state holds the size to draw at. */
  page: Page
  /** Stores what the mouse did, and what only drawing can know: the size, and how far a list can scroll. */
  onChange(change: Partial<ReaderState>): void
  /** Replaces the file's name in the top border. */
  title?: string
  /** Text for the bottom border, such as that the run waits for the user. */
  alert?: string
}

/** Draws the reader: the text with its notes and, where there is room, the outline and a finding beside it. */
export function Reader({ page, onChange, title, alert, ...footer }: Props): ReactElement {
  const { state, columns } = page
  const { width } = state.size
  const height = state.size.height - 1
  useLayoutEffect(() => onChange({ size: { width, height: height + 1 } }), [onChange, width, height])
  const list = { page, onChange, height }
  const isOutlineAlone = state.focus === "outline" && columns.outline === 0
  return (
    <>
      {state.focus === "keys" ? (
        <ListPanel
          {...list}
          width={width}
          title="The reader's keys"
          moreKey="j"
          lines={keyRows(READER_KEYS, width - 4)}
        />
      ) : (
        <Box flexShrink={0}>
          {(isOutlineAlone || columns.outline > 0) && <Outline {...list} width={columns.outline || width} />}
          {!isOutlineAlone && <TextPanel {...list} title={title} alert={alert} width={columns.text} />}
          {!isOutlineAlone && columns.side > 0 && (
            <ListPanel {...list} width={columns.side} moreKey="J" {...sideOf(page)} />
          )}
        </Box>
      )}
      <StyledLines width={width} lines={footerOf(page, footer)} />
    </>
  )
}

function footerOf(page: Page, footer: Partial<FooterText>): string[] {
  const { field, size } = page.state
  if (!footer.message && (field?.purpose === "search" || field?.purpose === "line")) {
    const [label, placeholder] =
      field.purpose === "search" ? ["Search ›", "words in the text"] : ["Line ›", "its number"]
    return inputRows({ label: accent(label), line: field, placeholder, width: size.width, maxRows: 1 })
  }
  return footerRows({ ...footer, hints: footer.hints ?? readerHints(page) }, size.width)
}

function TextPanel({
  page,
  onChange,
  title,
  alert,
  ...size
}: Size & Pick<Props, "page" | "onChange" | "title" | "alert">): ReactElement {
  const rows = visibleRows(page)
  const [first, last] = [rows[0]?.index ?? 0, rows.at(-1)?.index ?? 0]
  // Items differ in height, so the scroll bar is scaled by the height of those on the screen.
  const scale = rows.length / (last - first + 1)
  return (
    <Panel
      {...size}
      focused={page.state.focus === "text" && title === undefined}
      title={title ?? titleOf(page, size.width >> 1)}
      aside={modeOf(page)}
      footnote={joinWithDots([alert && warning(bold(alert)), positionOf(page)])}
      lines={rows.map(({ text }) => text)}
      {...useMouseActions(page, onChange, wheelOverText, clickOnText)}
      window={{ top: first * scale, total: page.items.length * scale }}
    />
  )
}

function titleOf({ item, state: { evidence } }: Page, width: number): string {
  const path = clipStart(oneLine(item?.path ?? ""), width)
  return evidence ? `Evidence for ${evidence.id}: ${path}` : path
}

function modeOf({ state: { evidence, comparison, showsSource }, material, item, columns }: Page): string {
  if (evidence) return dim(`${evidence.index + 1} of ${evidence.citations.length}`)
  const compared = comparison === null ? undefined : material.comparisons[comparison]
  if (compared) return warning(`changes since ${compared.since}`)
  if (showsSource) return dim("as written")
  return columns.outline === 0 && item?.section?.level ? dim(oneLine(item.section.title)) : ""
}

function positionOf(page: Page): string {
  const { state, items, index } = page
  if (state.search) {
    const matches = matchesOf(page)
    const at = matches.indexOf(indexInAll(page)) + 1
    return matches.length === 0
      ? warning("no match")
      : accent(`${clip(oneLine(state.search), 20)}: ${at || "–"} of ${matches.length}`)
  }
  const [from, to] = selectedRange(page)
  if (state.anchor)
    return accent(`${count(items.slice(from, to + 1).filter((own) => "text" in own).length, "line")} selected`)
  return dim(`${Math.round((100 * index) / Math.max(1, items.length - 1))}%`)
}

function Outline({ page, onChange, ...size }: Size & Pick<Props, "page" | "onChange">): ReactElement {
  const room = innerSize(size)
  const isFiles = page.sections.every(({ level }) => level === 0)
  return (
    <Panel
      {...size}
      focused={page.state.focus === "outline"}
      title={isFiles ? count(page.sections.length, "file") : "Outline"}
      lines={outlineRows(page, room)}
      {...useMouseActions(page, onChange, bySections, clickOnOutline)}
      window={{ top: outlineWindow(page, room.height).top, total: page.sections.length }}
    />
  )
}

/** Returns what stands beside the text: the finding at the cursor in full, or else a list of those from there on. */
function sideOf(page: Page): { title: string; lines: string[] } {
  const width = page.columns.side - 4
  const note = findingUnderCursor(page)
  if (note && !page.state.openNotes.includes(note.id)) return { title: note.id, lines: detailOf(note, width) }
  const here = indexInAll(page)
  const ahead = page.noteIndexes.filter((at) => at >= here).slice(0, page.room.height >> 1)
  const entries = ahead.flatMap((at) => {
    const item = page.all[at]
    return item?.kind === "note" && item.note.severity ? [{ ...item.note, severity: item.note.severity }] : []
  })
  const lines = sections(
    ...entries.map(({ id, severity, line, title, status, isSettled }) => [
      `${dim(id.padEnd(3))} ${severityCell(severity)} ${joinWithDots([line !== null && dim(`line ${line}`), status])}`,
      ...paragraph(title, width, isSettled ? dim : undefined),
    ]),
  )
  return { title: "Findings below", lines: lines.length > 0 ? lines : [dim("There are none below the cursor.")] }
}

interface ListProps extends Size, Pick<Props, "page" | "onChange"> {
  title: string
  moreKey: string
  lines: string[]
}

function ListPanel({ page, onChange, moreKey, lines, ...panel }: ListProps): ReactElement {
  const { height } = innerSize(panel)
  const lastTop = Math.max(0, lines.length - height)
  const { scroll } = page.state
  const top = clamp(scroll, 0, lastTop)
  useLayoutEffect(() => {
    if (top !== scroll) onChange({ scroll: top })
  }, [onChange, top, scroll])
  return (
    <Panel
      {...panel}
      footnote={top < lastTop ? dim(`${moreKey} ↓ ${lastTop - top} more`) : ""}
      lines={lines.slice(top, top + height)}
      onWheel={(by) => onChange({ scroll: clamp(top + WHEEL_ROWS * by, 0, lastTop) })}
      window={{ top, total: lines.length }}
    />
  )
}
