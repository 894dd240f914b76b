import { cachedLines, type Item } from "./items.ts"
import type { Citation } from "./material.ts"
import type { Page } from "./page.ts"
import { selectedRange } from "./viewport.ts"

export interface SelectedPassage extends Citation {
  /** Whether it is text that the change removed, and so cannot be edited. */
  isRemoved: boolean
}

/** Returns the selected lines or the cursor's line, or says why there is no such passage. */
export function passageOf(page: Page): SelectedPassage | string {
  const [from, to] = selectedRange(page)
  const items = page.items.slice(from, to + 1)
  const [first] = items
  if (!first) return "There is no text."
  const { path, file } = first
  if (items.some((item) => item.file !== file)) return "Select lines of one file only."
  if (items.every(({ kind }) => kind === "removed")) {
    return {
      path,
      line: first.line,
      quote: items.map((item) => ("text" in item ? item.text : "")).join("\n"),
      isRemoved: true,
    }
  }
  if (items.length === 1 && first.kind === "gap") return "Press enter to show these lines first."

  const spans = items.flatMap((item) => spanOf(page, item, items.length === 1))
  if (spans.length === 0) return { path, line: null, quote: "", isRemoved: false }
  const lines = cachedLines(file.text)
  let [start, end] = [spans[0] ?? 1, spans.at(-1) ?? 1]
  while (start < end && !lines[start - 1]?.trim()) start++
  while (start < end && !lines[end - 1]?.trim()) end--
  return { path, line: start, quote: lines.slice(start - 1, end).join("\n"), isRemoved: false }
}

/** Returns the first and the last line that an item stands for. A folded heading stands for its whole section. */
function spanOf({ state }: Page, item: Item, isAlone: boolean): number[] {
  if (item.kind === "file" || item.kind === "removed") return []
  if (item.kind === "gap") return [item.line, item.line + item.count - 1]
  if (item.kind === "note") return isAlone && item.note.line !== null ? [item.note.line, item.note.endLine] : []
  return [item.line, item.opens && state.folded.includes(item.opens.key) ? item.opens.endLine : item.line]
}
