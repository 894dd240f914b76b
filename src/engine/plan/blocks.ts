import MarkdownIt, { type StateBlock, type Token } from "markdown-it"
import { rememberRecent } from "../base/text/recent.ts"
import { alignFencedCode } from "./fences.ts"

/** Counted from 1, both ends included. */
export type Lines = { line: number; endLine: number }

export type Block = Lines & {
  /** An `item` is a list item's first paragraph; what else it holds follows as blocks of its own. */
  kind: "front-matter" | "heading" | "paragraph" | "item" | "row" | "code"
  /** Inline Markdown as written, a line of it for each line of the source. A row's cells are joined by ` | `. */
  text: string
  /** A heading's level; for the others, how many lists lie around the block. */
  level: number
  /** An item's marker (`-`, `3.`), or the language of fenced code. */
  marker: string
  /** The last line of a heading's section or of a whole list item; for the others, `endLine`. */
  reach: number
  /** The innermost heading whose section holds the block. */
  section: Block | undefined
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w"#-][^\n]*\n)([\s\S]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/

// Only blocks are parsed. Other HTML is text, so that `<details>` does not hide the headings after it.
const parser = new MarkdownIt().disable(["reference", "inline", "linkify", "replacements", "smartquotes"])
parser.block.ruler.before("heading", "comment", skipComment, { alt: ["paragraph"] })

/** The blocks of a Markdown document, in order. Callers share the result and must not change it. */
export const parseBlocks = rememberRecent((text): readonly Block[] => {
  const lines = text.split("\n")
  const front = frontMatterOf(text)
  const body = "\n".repeat(front?.endLine ?? 0) + alignFencedCode(lines.slice(front?.endLine ?? 0)).join("\n")
  const blocks = blocksOf(parser.parse(body.replace(/[\u00a0\u2007\u202f\u3000]/g, " "), {}))
  for (const block of blocks) if (isTabbedText(block, lines)) Object.assign(block, { kind: "paragraph", level: 1 })
  if (front) blocks.unshift(front)
  assignSections(blocks, lines.length)
  for (const block of blocks) block.reach = lastWrittenLine(lines, block.endLine, block.reach)
  return blocks
}, 16)

/** The headings that a block lies under, innermost first. */
export function headingsOver(block: Block): Block[] {
  return block.section ? [block.section, ...headingsOver(block.section)] : []
}

/** A block's first line without emphasis and backticks. */
export function plainLine(text: string): string {
  return (text.split("\n", 1)[0] ?? "").replace(/\*+|`|(?<!\w)__?|__?(?!\w)/g, "").trim()
}

/** Markdown takes whatever follows a tab for code, but in plain text it is how the details of a task are set in. */
function isTabbedText({ kind, text, line }: Block, lines: string[]): boolean {
  return kind === "code" && /^\t/.test(lines[line - 1] ?? "") && /^(?:[-*] |\d+\. |[A-Z][a-z]+:? )/.test(text)
}

function frontMatterOf(text: string): Block | undefined {
  const [whole, , content] = FRONT_MATTER.exec(text) ?? []
  if (!whole || !content || !/^[\w"-]+ ?[:=]/m.test(content)) return undefined
  const endLine = whole.trimEnd().split("\n").length
  return { ...newBlock("front-matter", [0, endLine], 0), text: `\n${content}` }
}

function newBlock(kind: Block["kind"], [from, to]: [number, number], level: number): Block {
  return { kind, text: "", level, marker: "", line: from + 1, endLine: to, reach: to, section: undefined }
}

function blocksOf(tokens: Token[]): Block[] {
  const blocks: Block[] = []
  let depth = 0
  for (const [index, token] of tokens.entries()) {
    const { type, map, content, info } = token
    const last = blocks.at(-1)
    if (type.endsWith("_list_open") || type.endsWith("_list_close")) depth += token.nesting
    if (type === "inline" && last) {
      const isLaterCell = last.kind === "row" && tokens[index - 2]?.type !== "tr_open"
      last.text += isLaterCell ? ` | ${content}` : content
    }
    if (!map) continue
    if (type === "heading_open") blocks.push(newBlock("heading", map, Number(token.tag.slice(1))))
    if (type === "tr_open") blocks.push(newBlock("row", map, depth))
    if (type === "code_block") blocks.push({ ...newBlock("code", map, depth), text: content })
    if (type === "fence") blocks.push({ ...newBlock("code", map, depth), text: `\n${content}`, marker: info.trim() })
    if (type === "paragraph_open") blocks.push(paragraphOrItem(newBlock("paragraph", map, depth), tokens[index - 1]))
  }
  return blocks
}

function paragraphOrItem(paragraph: Block, opener: Token | undefined): Block {
  if (opener?.type !== "list_item_open" || !opener.map) return paragraph
  return { ...paragraph, kind: "item", marker: opener.info + opener.markup, reach: opener.map[1] }
}

function assignSections(blocks: Block[], lineCount: number): void {
  let section: Block | undefined
  for (const block of blocks) {
    while (block.kind === "heading" && section && section.level >= block.level) {
      section.reach = block.line - 1
      section = section.section
    }
    block.section = section
    if (block.kind !== "heading") continue
    block.reach = lineCount
    section = block
  }
}

/** The last line up to `to` that is not blank, but none before `from`. */
export function lastWrittenLine(lines: string[], from: number, to: number): number {
  let last = Math.max(from, to)
  while (last > from && !lines[last - 1]?.trim()) last--
  return last
}

function skipComment(state: StateBlock, startLine: number, endLine: number, silent: boolean): boolean {
  const textOf = (line: number): string => state.src.slice(state.bMarks[line], state.eMarks[line])
  if (!textOf(startLine).trimStart().startsWith("<!--")) return false
  if (silent) return true
  let line = startLine
  while (line < endLine - 1 && !textOf(line).includes("-->")) line++
  state.line = line + 1
  return true
}
