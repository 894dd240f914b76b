import { clamp } from "../../text/layout.ts"
import type { Item, Section } from "../items.ts"
import type { Page } from "../page.ts"
import { matchesOf, nextAmong } from "../search.ts"
import { jumpTo, scrollBy, step } from "../viewport.ts"
import type { ReaderAction, ReaderBinding } from "./binding.ts"

const EMPTY = { before: "", after: "" }
export const NO_HEADINGS = "This text has no headings."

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

/** The keys that move the cursor. */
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
]
