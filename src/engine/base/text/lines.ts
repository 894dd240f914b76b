import { rememberRecent } from "./recent.ts"

/** The offset at which each line starts. */
export const lineStarts = rememberRecent((text): readonly number[] => {
  const starts = [0]
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) starts.push(at + 1)
  return starts
})

/** Returns the number of the line that holds an offset, counting from 1. */
export function lineAt(text: string, offset: number): number {
  const starts = lineStarts(text)
  let low = 1
  let high = starts.length
  while (low < high) {
    const middle = (low + high) >> 1
    if ((starts[middle] ?? 0) <= offset) low = middle + 1
    else high = middle
  }
  return low
}

/** Prefixes each line with its number and a tab. Empty lines stay empty: nobody cites them, and numbers cost tokens. */
export function numbered(text: string): string {
  return text
    .replace(/\n$/, "")
    .split("\n")
    .map((line, index) => (line === "" ? "" : `${index + 1}\t${line}`))
    .join("\n")
}

/** Returns the whole lines that the text from `start` to `end` lies on, without the last line end. */
export function wholeLines(text: string, start: number, end: number): string {
  const to = text.indexOf("\n", end - 1)
  return text.slice(text.lastIndexOf("\n", start) + 1, to < 0 ? undefined : to)
}
