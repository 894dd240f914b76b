import { lineAt, lineStarts } from "../base/text/lines.ts"
import type { Report } from "../schema/findings.ts"
import type { Run } from "../schema/state.ts"
import type { Target } from "../schema/target.ts"
import { NO_PASSAGE, type Passage, type PassageOf } from "./merge/profile.ts"

/** A generated or minified file can have lines of any length. */
const MAX_PASSAGE_LENGTH = 2000

/** Returns a function that finds a report's passage in the texts that a run has reviewed. */
export function passagesIn({ rounds, current }: Run, target: Target): PassageOf {
  const latest = rounds.at(-1)?.snapshot ?? current
  return (report) => {
    const reviewed = rounds[report.round - 1]?.snapshot
    return findPassage(report, reviewed && target.textOf(report.path, reviewed), target.textOf(report.path, latest))
  }
}

/** `reviewed` is the file as the report's reviewer saw it, which is unknown for a report from another run. */
export function findPassage(report: Report, reviewed: string | undefined, latest: string | undefined): Passage {
  const { line, quoteStanding } = report
  const quote = report.quote.trim()
  if (latest === undefined || line === null || quoteStanding !== "holds") return NO_PASSAGE
  const lineNow = reviewed === latest ? line : onlyLineOf(quote, latest)
  if (reviewed !== undefined) return { text: linesAround(reviewed, line, quote), lineNow }
  return lineNow === null ? NO_PASSAGE : { text: linesAround(latest, lineNow, quote), lineNow }
}

function onlyLineOf(quote: string, text: string): number | null {
  const offset = text.indexOf(quote)
  return offset === -1 || text.includes(quote, offset + 1) ? null : lineAt(text, offset)
}

/** The lines of a quote that starts on `line`, with the line before and the line after. */
function linesAround(text: string, line: number, quote: string): string {
  const starts = lineStarts(text)
  const start = starts[Math.max(0, line - 2)] ?? text.length
  const end = starts[line + quote.split("\n").length] ?? text.length
  return text.slice(start, Math.min(end, start + MAX_PASSAGE_LENGTH))
}
