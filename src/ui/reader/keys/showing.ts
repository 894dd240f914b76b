import { placeOf } from "../items.ts"
import { findingUnderCursor, noteAt, type Page, withState } from "../page.ts"
import { toggled } from "../state.ts"
import { jumpTo, offsetOf, scrollBy } from "../viewport.ts"
import type { ReaderAction, ReaderBinding } from "./binding.ts"

import { NO_HEADINGS } from "./moving.ts"

const SIDE_STEP = 3

function fold(page: Page): ReaderAction | string {
  const section = page.item?.section
  const heading = page.all.find(({ opens }) => opens === section)
  if (!section || !heading) return "The cursor is not under a heading."
  return { set: { ...jumpTo(page, heading), anchor: null, folded: toggled(page.state.folded, section.key) } }
}

function foldAll({ state, sections }: Page): ReaderAction | string {
  if (state.folded.length > 0) return { set: { folded: [] } }
  if (sections.length === 0) return NO_HEADINGS
  // Only the innermost sections are folded, so that every heading stays in sight.
  const parents = new Set(sections.map(({ parent }) => parent))
  return { set: { anchor: null, folded: sections.filter((section) => !parents.has(section)).map(({ key }) => key) } }
}

function open(page: Page): ReaderAction | string {
  const { item, state } = page
  if (item?.kind === "note")
    return { set: { openNotes: toggled(state.openNotes, item.tag), offset: Math.max(0, offsetOf(page)) } }
  if (item?.kind === "gap")
    return { set: { openGaps: [...state.openGaps, item.tag], cursor: { ...placeOf(item), tag: "" } } }
  return item?.opens ? fold(page) : {}
}

function openHint({ item, state }: Page): string | false {
  if (item?.kind === "note")
    return (
      item.note.finding !== undefined && !item.note.comment && (state.openNotes.includes(item.tag) ? "less" : "more")
    )
  if (item?.kind === "gap") return "show"
  return item?.opens !== undefined && (state.folded.includes(item.opens.key) ? "unfold" : "fold")
}

function compare({ material: { comparisons }, state }: Page): ReaderAction | string {
  if (state.evidence) return "Close the evidence with esc first."
  if (comparisons.length === 0) return "The text has not changed."
  const next = (state.comparison ?? -1) + 1
  return { set: { comparison: next < comparisons.length ? next : null, anchor: null } }
}

/** Shows a comparison, with the cursor on its first change. */
function atFirstChange(page: Page, action: ReaderAction | string): ReaderAction | string {
  if (typeof action === "string" || action.set?.comparison === null) return action
  const after = withState(page, action.set ?? {})
  const first = after.all.find(({ kind }) => kind === "added" || kind === "removed")
  return first ? { set: { ...action.set, ...jumpTo(after, first) } } : action
}

function openEvidence(page: Page): ReaderAction | string {
  const { state, material } = page
  const note = findingUnderCursor(page)
  const back = { cursor: state.cursor, offset: state.offset }
  const citations = note?.finding?.evidence.filter(({ path }) => material.textOf(path) !== undefined) ?? []
  const evidence = state.evidence
    ? { ...state.evidence, index: (state.evidence.index + 1) % state.evidence.citations.length }
    : note && { id: note.id, citations, index: 0, back }
  if (!evidence) return "Move to a finding first, with ] or [."
  const cited = evidence.citations[evidence.index]
  if (!cited) return `${evidence.id} cites no file that can be read.`
  const cursor = { path: cited.path, line: cited.line ?? 1, tag: "" }
  return { set: { evidence, cursor, offset: Math.floor(page.room.height / 3), anchor: null } }
}

function back({ state, material }: Page): ReaderAction {
  if (state.anchor) return { set: { anchor: null } }
  if (state.search) return { set: { search: "" } }
  if (state.evidence) return { set: { evidence: null, ...state.evidence.back } }
  return state.comparison !== null && material.comparisons[state.comparison]
    ? { set: { comparison: null } }
    : { effect: "close" }
}

/** The keys that choose what the reader shows. */
export const SHOWING: ReaderBinding[] = [
  {
    keys: ["o"],
    help: "The outline: headings, or the changed files",
    hint: { rank: 5, text: ({ sections }) => sections.length > 1 && "outline" },
    act: ({ sections }) => (sections.length > 0 ? { set: { focus: "outline" } } : NO_HEADINGS),
  },
  {
    keys: ["enter"],
    help: "Open or close a finding, a section or unchanged lines",
    hint: { rank: 2, text: openHint },
    act: open,
  },
  {
    keys: ["z", "Z"],
    help: "Fold this section, fold all; again to unfold",
    act: (page, key) => (key === "z" ? fold : foldAll)(page),
  },
  {
    keys: ["D"],
    help: "What changed since the last round; again, since the start",
    hint: { rank: 3, text: ({ material, state }) => material.comparisons.length > 0 && !state.evidence && "changes" },
    act: (page) => atFirstChange(page, compare(page)),
  },
  {
    keys: ["m"],
    help: "Markdown as written, or rendered",
    act: ({ state }) => ({ set: { showsSource: !state.showsSource } }),
  },
  {
    keys: ["E"],
    help: "Open the file that a finding cites; again, the next one",
    hint: {
      rank: 2,
      text: (page) => {
        const { evidence } = page.state
        return evidence
          ? evidence.citations.length > 1 && "next evidence"
          : Boolean(noteAt(page)?.finding?.evidence.length) && "evidence"
      },
    },
    act: openEvidence,
  },
  {
    keys: ["J", "K"],
    help: "Scroll the finding beside the text, on a wide screen",
    act: (page, key) => {
      const by = key === "J" ? SIDE_STEP : -SIDE_STEP
      return { set: page.columns.side > 0 ? { scroll: Math.max(0, page.state.scroll + by) } : scrollBy(page, by) }
    },
  },
  {
    keys: ["esc"],
    help: "Back: end the selection or the search, then leave the reader",
    hint: { rank: 1, text: () => "back" },
    act: back,
  },
  { keys: ["p"], help: "Leave the reader", act: () => ({ effect: "close" }) },
  {
    keys: ["?"],
    help: "All keys",
    hint: { rank: 0, text: () => "keys" },
    act: () => ({ set: { focus: "keys", scroll: 0 } }),
  },
  {
    keys: ["q"],
    help: "Quit; nothing is lost",
    hint: { rank: 6, text: () => "quit" },
    act: () => ({ effect: "quit" }),
  },
]
