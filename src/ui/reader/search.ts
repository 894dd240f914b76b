import { withoutMarkup } from "./highlight.ts"
import type { Item } from "./items.ts"
import { indexInAll, type Page } from "./page.ts"

const searchable = new WeakMap<Item[], string[]>()
const lastSearch = new WeakMap<Item[], { search: string; matches: number[] }>()

/** Returns the indexes in `page.all` of the lines that hold the search text, as written or as rendered. */
export function matchesOf({ all, state: { search } }: Page): number[] {
  if (search === "") return []
  const known = lastSearch.get(all)
  if (known?.search === search) return known.matches
  const texts = searchable.get(all) ?? all.map(searchableText)
  searchable.set(all, texts)
  const needle = search.toLowerCase()
  const matches = [...texts.keys()].filter((at) => texts[at]?.includes(needle))
  lastSearch.set(all, { search, matches })
  return matches
}

function searchableText(item: Item): string {
  if (!("text" in item)) return item.kind === "file" ? item.path.toLowerCase() : ""
  const text = item.text.toLowerCase()
  return item.file.isProse && /[*`]/.test(text) ? `${text}\n${withoutMarkup(text)}` : text
}

/**
 * Returns the nearest of `indexes` after the cursor, or before it, going round the end of the text. With `by` 0, the
 * cursor's own item counts too.
 */
export function nextAmong(page: Page, indexes: readonly number[], by: -1 | 0 | 1): Item | undefined {
  const here = indexInAll(page)
  const found =
    by < 0
      ? (indexes.findLast((at) => at < here) ?? indexes.at(-1))
      : (indexes.find((at) => at >= here + by) ?? indexes[0])
  return found === undefined ? undefined : page.all[found]
}
