import { numbered } from "../base/text/lines.ts"
import type { Document } from "../schema/target.ts"
import type { Checked } from "./checks/index.ts"
import { readSource } from "./checks/repository.ts"

/** In characters, at about four to a token. */
const BUDGET = 48_000
/** A plan near the limit of a usual context gets no files, rather than be refused because of them. */
const LARGEST_PREFIX = 500_000
const LARGEST_WHOLE = 16_000
const MOST_FILES = 24
const MOST_TRIED = 100
const LINES_AROUND = 30
const NOT_WORTH_READING = /(?:\.lock|-lock\.\w+|\.sum|\.svg|\.snap|\.map|\.min\.\w+)$/

/**
 * The files that a plan names, numbered, as far as the budget goes: first those that it edits, then those that it names
 * most. They are sorted by path, so that rewording the plan leaves these bytes, and the cache, as they were.
 */
export function namedFiles(
  root: string,
  named: Checked["named"],
  shown: Document[],
  hidden: readonly string[],
): Document[] {
  const weightOf = (mentions: Checked["named"]): number =>
    Math.min(mentions.length, 9) + (mentions.some(({ stance }) => stance === "edits" || stance === "writes") ? 10 : 0)
  const wanted = [...Map.groupBy(named, ({ file }) => file)]
    .filter(([path]) => !NOT_WORTH_READING.test(path) && !shown.some((document) => document.path === path))
    .sort((a, b) => weightOf(b[1]) - weightOf(a[1]))
  const files: Document[] = []
  let room = Math.min(BUDGET, LARGEST_PREFIX - shown.reduce((sum, { text }) => sum + Buffer.byteLength(text), 0))
  for (const [path, mentions] of wanted.slice(0, MOST_TRIED)) {
    const source = readSource(root, path, hidden) ?? ""
    if (source.trim() === "" || shown.some(({ text }) => text === source)) continue
    const text = source.length <= LARGEST_WHOLE ? numbered(source) : excerpt(source, mentions)
    if (text === "" || text.length > Math.min(room, LARGEST_WHOLE * 1.5)) continue
    room -= text.length
    if (files.push({ path, text }) === MOST_FILES) break
  }
  return files.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** Of a long file, the lines around those that the plan cites. */
function excerpt(source: string, mentions: Checked["named"]): string {
  const ranges = mentions.flatMap(({ lines }) => lines ?? []).slice(0, MOST_FILES)
  const lines = source.replace(/\n$/, "").split("\n")
  const kept = lines.flatMap((text, index) => {
    const isNear = ranges.some(({ first, last }) => index >= first - LINES_AROUND && index < last + LINES_AROUND)
    return isNear && text !== "" ? [`${index + 1}\t${text}`] : []
  })
  return kept.length === 0 ? "" : [...kept, `[Only part of the file's ${lines.length} lines.]`].join("\n")
}
