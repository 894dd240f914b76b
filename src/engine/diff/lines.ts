import { locateQuote } from "../base/text/locate.ts"
import type { ChangedFile, Diff, Hunk } from "../schema/diff.ts"

/** One line of a hunk, numbered as in the new file. A removed line has the number of the line that follows it. */
export interface DiffLine {
  sign: string
  number: number
  text: string
}

/** How many lines away from a changed line a finding still counts as inside the diff. */
const REACH = 3

export function linesOf({ start, lines }: Hunk): DiffLine[] {
  let next = start
  return lines.map((line) => ({ sign: line.charAt(0), number: line[0] === "-" ? next : next++, text: line.slice(1) }))
}

export function changedLines({ hunks }: ChangedFile): DiffLine[] {
  return hunks.flatMap(linesOf).filter(({ sign }) => sign !== " ")
}

export function tally(files: readonly ChangedFile[]): { added: number; removed: number } {
  const lines = files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines))
  const amount = (sign: string): number => lines.filter((line) => line[0] === sign).length
  return { added: amount("+"), removed: amount("-") }
}

export function fileAt({ files }: Diff, path: string): ChangedFile | undefined {
  return files.find((file) => file.path === path) ?? files.find((file) => file.from === path)
}

export function isOutsideDiff(diff: Diff, path: string, line: number | null): boolean {
  const file = fileAt(diff, path)
  if (!file) return ![...diff.plan, ...diff.omitted].some((other) => other.path === path)
  return line !== null && !changedLines(file).some(({ number }) => Math.abs(number - line) <= REACH)
}

/** Returns the line number at which the change removed the quoted text. */
export function removedAt(diff: Diff, path: string, quote: string): number | undefined {
  for (const hunk of fileAt(diff, path)?.hunks ?? []) {
    const old = linesOf(hunk).filter(({ sign }) => sign !== "+")
    const text = old.map((line) => line.text).join("\n")
    const [found] = locateQuote(text, quote)
    if (found) return old[text.slice(0, found.start).split("\n").length - 1]?.number
  }
  return undefined
}
