import { rememberRecent } from "../../../engine/base/text/recent.ts"
import type { MarkdownBlock } from "../../../engine/plan/blocks.ts"
import type * as Parser from "./parser.ts"

export interface Heading {
  title: string
  level: number
  /** The last line of its section. */
  endLine: number
}

/** Loads the Markdown parser when it is first needed, so that the first frame does not wait for it. */
export function parser(): typeof Parser {
  return require("./parser.ts")
}

/** Returns the block that holds each line, by line number. */
export const blocksByLine = rememberRecent((text) => {
  const byLine = new Map<number, MarkdownBlock>()
  for (const block of parser().parseBlocks(text)) {
    for (let line = block.line; line <= block.endLine; line++) byLine.set(line, block)
  }
  return byLine
})

/** Returns a document's headings, by line number. */
export const headingsOf = rememberRecent((text) => {
  const { parseBlocks, plainLine } = parser()
  const headings = parseBlocks(text).filter(({ kind }) => kind === "heading")
  return new Map<number, Heading>(
    headings.map((block) => [
      block.line,
      { title: plainLine(block.text), level: block.level, endLine: block.scopeEnd },
    ]),
  )
})
