import { clamp } from "../../text/layout.ts"
import { type Item, placeOf, type Section } from "../items.ts"
import { findingAt, noteAt, type Page, withState } from "../page.ts"
import { matchesOf, nextAmong } from "../search.ts"
import { toggled } from "../state.ts"
import { jumpTo, offsetOf, scrollBy, step } from "../viewport.ts"
import type { ReaderAction, ReaderBinding } from "./binding.ts"

const EMPTY = { before: "", after: "" }
const SIDE_STEP = 3
const NO_HEADINGS = "This text has no headings."

export function jump(page: Page, item: Item | undefined, otherwise: string): ReaderAction | string {
  return item ? { set: jumpTo(page, item) } : otherwise
}

/** Moves to a section's heading and puts it at the top of the screen. */
export function toSection(page: Page, section: Section | undefined): ReaderAction | string {
  const heading = section && page.all.find(({ opens }) => opens === section)
  return heading ? { set: jumpTo(page, heading, 1) } : NO_HEADINGS
}

export function bySections(page: Page, by: number): ReaderAction | string {
  const { sections, item } = page
  const at = item?.section ? sections.indexOf(item.section) : -1
  const isInside = by < 0 && !item?.opens
  return toSection(page, sections[clamp(at + by + (isInside ? 1 : 0), 0, sections.length - 1)])
}

function byNotes(page: Page, by: 1 | -1): ReaderAction | string {
  return jump(page, nextAmong(page, page.noteIndexes, by), "There is no finding or comment here.")
}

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
  const note = findingAt(page)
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

export const MOVING: ReaderBinding[] = [
  {
    keys: ["j", "k", "down", "up"],
    shown: "j k ↓ ↑",
    help: "Next line, previous line",
    act: (page, key) => ({ set: step(page, key === "j" || key === "down" ? 1 : -1) }),
  },
  {
    keys: ["space", "b", "pgdn", "pgup"],
    help: "A page down, a page up",
    act: (page, key) => ({
      set: scrollBy(page, (key === "space" || key === "pgdn" ? 1 : -1) * (page.room.height - 2)),
    }),
  },
  {
    keys: ["ctrl-d", "ctrl-u"],
    help: "Half a page down, half a page up",
    act: (page, key) => ({ set: scrollBy(page, (key === "ctrl-d" ? 1 : -1) * (page.room.height >> 1)) }),
  },
  {
    keys: ["g", "G", "home", "end"],
    shown: "g G",
    help: "To the top, to the end",
    act: (page, key) => jump(page, page.items.at(key === "g" || key === "home" ? 0 : -1), "There is no text."),
  },
  { keys: [":"], help: "Go to a line by its number", act: () => ({ set: { field: { purpose: "line", ...EMPTY } } }) },
  {
    keys: ["]", "["],
    help: "Next finding or comment, previous one",
    hint: { rank: 3, text: ({ material, state }) => material.notes.length > 0 && !state.evidence && "findings" },
    act: (page, key) => byNotes(page, key === "]" ? 1 : -1),
  },
  {
    keys: ["}", "{"],
    help: "Next heading or file, previous one",
    act: (page, key) => bySections(page, key === "}" ? 1 : -1),
  },
  {
    keys: ["/"],
    help: "Search",
    hint: { rank: 4, text: ({ state }) => !state.search && "search" },
    act: ({ state: { cursor, offset } }) => ({
      set: { search: "", field: { purpose: "search", origin: { cursor, offset }, ...EMPTY } },
    }),
  },
  {
    keys: ["n", "N"],
    help: "Next match, previous match",
    hint: { rank: 1, text: ({ state }) => state.search !== "" && "match" },
    act: (page, key) =>
      jump(
        page,
        nextAmong(page, matchesOf(page), key === "n" ? 1 : -1),
        page.state.search ? "Nothing matches." : "Search with / first.",
      ),
  },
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
