import { numbered } from "../base/text/lines.ts"
import type { Document } from "../schema/target.ts"
import type { CheckedPlan } from "./checks/index.ts"
import { readSource } from "./checks/repository.ts"

/** The most characters of file text to include. A token is about four characters. */
const BUDGET = 48_000
/** The byte limit for plan, spec, conventions and files together, so that files never overflow the context. */
const LARGEST_PREFIX = 500_000
const LARGEST_WHOLE = 16_000
const MOST_FILES = 24
const MOST_TRIED = 100
const LINES_AROUND = 30
const NOT_WORTH_READING = /(?:\.lock|-lock\.\w+|\.sum|\.svg|\.snap|\.map|\.min\.\w+)$/

/**
 * Reads the files that a plan names, with line numbers, up to the budget. Edited files come first, then the most named.
 * The result is sorted by path, so that rewording the plan does not change it and the prompt cache stays valid.
 */
export function namedFiles(
  root: string,
  named: CheckedPlan["named"],
  shown: Document[],
  hidden: readonly string[],
): Document[] {
  const weightOf = (mentions: CheckedPlan["named"]): number =>
    Math.min(mentions.length, 9) + (mentions.some(({ intent }) => intent === "edits" || intent === "writes") ? 10 : 0)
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

/** Cuts a long file down to the lines around those that the plan cites. */
function excerpt(source: string, mentions: CheckedPlan["named"]): string {
  const ranges = mentions.flatMap(({ lines }) => lines ?? []).slice(0, MOST_FILES)
  const lines = source.replace(/\n$/, "").split("\n")
  const kept = lines.flatMap((text, index) => {
    const isNear = ranges.some(({ first, last }) => index >= first - LINES_AROUND && index < last + LINES_AROUND)
    return isNear && text !== "" ? [`${index + 1}\t${text}`] : []
  })
  return kept.length === 0 ? "" : [...kept, `[Only part of the file's ${lines.length} lines.]`].join("\n")
}
