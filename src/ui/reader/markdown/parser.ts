import MarkdownIt, { type Token } from "markdown-it"

// Everything that the reader needs of the Markdown library. `parser()` in blocks.ts loads this file on first use.

export { parseBlocks, plainLine } from "../../../engine/plan/blocks.ts"

const markdown = new MarkdownIt()

export function parseInline(source: string): Token[] {
  return markdown.parseInline(source, {})[0]?.children ?? []
}
