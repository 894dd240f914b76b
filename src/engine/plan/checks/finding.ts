import { lineStarts } from "../../base/text/lines.ts"
import type { CheckFinding, Splice } from "../../schema/findings.ts"
import type { Document } from "../../schema/target.ts"

const SEVERITY_OF = {
  "dependency-cycle": "blocker",
  "missing-path": "major",
  "missing-script": "major",
  "unknown-task": "major",
  "uncovered-requirement": "major",
  "line-past-end": "minor",
  "unknown-requirement": "minor",
} as const
const LONGEST_QUOTE = 200

export type Rule = keyof typeof SEVERITY_OF
export type Spot = { document: Document; line: number }

/** What looks wrong but may be meant. Reviewers are told; the user is not. */
export type Hint = { path: string; line: number | null; text: string }
export type Results = { findings: CheckFinding[]; hints: Hint[] }

type Words = { title: string; problem: string; fix: string; repair?: Splice[]; written?: string }

/** The quote is the spot's line, or the part of a long one around `written`. */
export function findingAt(
  rule: Rule,
  subject: string,
  { document, line }: { document: Document; line: number | null },
  { repair = [], written = subject, ...words }: Words,
): CheckFinding {
  const text = line === null ? "" : lineOf({ document, line }).text
  const from = text.length > LONGEST_QUOTE ? Math.max(0, text.indexOf(written) - LONGEST_QUOTE / 4) : 0
  const quote = text.slice(from, from + LONGEST_QUOTE).replace(/^\p{Cs}|\p{Cs}$/gu, "")
  return {
    rule,
    subject,
    severity: SEVERITY_OF[rule],
    path: document.path,
    line,
    quote: quote.trim(),
    repair,
    ...words,
  }
}

export function hintAt({ document, line }: Spot, text: string): Hint {
  return { path: document.path, line, text }
}

/** Replaces `written` on the spot's line, wherever it is not part of a longer name. `lead` must come before it. */
export function replacements(spot: Spot, written: string, replacement: string, lead = /(?<![\w./\\-])$/): Splice[] {
  const { start, text } = lineOf(spot)
  const splices: Splice[] = []
  for (let at = text.indexOf(written); at !== -1; at = text.indexOf(written, at + written.length)) {
    const end = at + written.length
    if (
      !lead.test(text.slice(Math.max(0, at - 100), at)) ||
      /^(?:[\w/\\-]|\.\w|:[a-z])/i.test(text.slice(end, end + 2))
    )
      continue
    splices.push({ path: spot.document.path, start: start + at, old: written, new: replacement })
  }
  return splices
}

/** The first of each kind. */
export function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...Map.groupBy(items, keyOf).values()].flatMap((same) => same.slice(0, 1))
}

export function keyOfSpot({ document, line }: Spot): string {
  return `${line} ${document.path}`
}

function lineOf({ document: { text }, line }: Spot): { start: number; text: string } {
  const starts = lineStarts(text)
  const start = starts[line - 1] ?? text.length
  return { start, text: text.slice(start, (starts[line] ?? text.length + 1) - 1) }
}
