import { lineStarts } from "../../base/text/lines.ts"
import type { CheckFinding, Splice } from "../../schema/findings.ts"
import type { Document } from "../../schema/target.ts"

const SEVERITY_OF = {
  "dependency-cycle": "blocker",
  "missing-path": "major",
  "missing-script": "major",
  "unknown-task": "major",
  "duplicate-task": "major",
  "uncovered-requirement": "major",
  "line-past-end": "minor",
  "unknown-requirement": "minor",
} as const
const LONGEST_QUOTE = 200

export type Rule = keyof typeof SEVERITY_OF
export type Location = { document: Document; line: number }

/** Something that looks wrong but may be intended. Hints are shown to reviewers, not to the user. */
export type Hint = { path: string; line: number | null; text: string }
export type CheckResults = { findings: CheckFinding[]; hints: Hint[] }

type FindingText = { title: string; problem: string; fix: string; repair?: Splice[]; written?: string }

/** Builds a check's finding. It quotes the given line, or the part around `written` if the line is long. */
export function findingAt(
  rule: Rule,
  subject: string,
  { document, line }: { document: Document; line: number | null },
  { repair = [], written = subject, ...words }: FindingText,
): CheckFinding {
  const text = line === null ? "" : lineOf({ document, line }).text
  const from = text.length > LONGEST_QUOTE ? Math.max(0, text.indexOf(written) - LONGEST_QUOTE / 4) : 0
  const quote = text.slice(from, from + LONGEST_QUOTE).replace(/^\p{Cs}|\p{Cs}$/gu, "")
  const { path } = document
  return { rule, subject, severity: SEVERITY_OF[rule], path, line, quote: quote.trim(), repair, ...words }
}

export function hintAt({ document, line }: Location, text: string): Hint {
  return { path: document.path, line, text }
}

/** Builds edits that replace `written` on one line, except inside longer names. `lead` must match just before it. */
export function replacements(
  location: Location,
  written: string,
  replacement: string,
  lead = /(?<![\w./\\-])$/,
): Splice[] {
  const { start, text } = lineOf(location)
  const splices: Splice[] = []
  for (let at = text.indexOf(written); at !== -1; at = text.indexOf(written, at + written.length)) {
    const end = at + written.length
    const isInLongerName = /^(?:[\w/\\-]|\.\w|:[a-z])/i.test(text.slice(end, end + 2))
    if (isInLongerName || !lead.test(text.slice(Math.max(0, at - 100), at))) continue
    splices.push({ path: location.document.path, start: start + at, old: written, new: replacement })
  }
  return splices
}

/** Keeps the first item for each key. */
export function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...Map.groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1))
}

export function locationKey({ document, line }: Location): string {
  return `${line} ${document.path}`
}

function lineOf({ document: { text }, line }: Location): { start: number; text: string } {
  const starts = lineStarts(text)
  const start = starts[line - 1] ?? text.length
  return { start, text: text.slice(start, (starts[line] ?? text.length + 1) - 1) }
}
