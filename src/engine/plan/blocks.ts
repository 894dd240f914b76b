import MarkdownIt, { type StateBlock, type Token } from "markdown-it"
import { rememberRecent } from "../base/text/recent.ts"

/** A range of lines, counted from 1, with both ends included. */
export type LineSpan = { line: number; endLine: number }

export type MarkdownBlock = LineSpan & {
  /** An `item` is the first paragraph of a list item. The rest of the item follows as separate blocks. */
  kind: "front-matter" | "heading" | "paragraph" | "item" | "row" | "code"
  /** The inline Markdown as written, line for line with the source. A table row's cells are joined by ` | `. */
  text: string
  /** A heading's level. For other blocks, the number of lists that the block is nested in. */
  level: number
  /** An item's marker (`-`, `3.`), or the language of fenced code. */
  marker: string
  /** The last line of a heading's section or of a whole list item. For other blocks it equals `endLine`. */
  scopeEnd: number
  /** The innermost heading whose section holds the block. */
  section: MarkdownBlock | undefined
}

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[\w"#-][^\n]*\n)([\s\S]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/

// Only blocks are parsed. HTML other than comments is text, so that `<details>` does not hide the headings after it.
const parser = new MarkdownIt().disable(["reference", "inline", "linkify", "replacements", "smartquotes"])
parser.block.ruler.before("heading", "comment", skipComment, { alt: ["paragraph"] })

/**
 * Hands each token to the `BlockReader` in `env` when the next one begins, by which time its rule has filled it in.
 * Keeping all the tokens of a table or list of 5 MB would take over a gigabyte.
 */
parser.block.State = class extends parser.block.State {
  override push(...given: Parameters<StateBlock["push"]>): Token {
    const reader = this.env.reader as BlockReader
    reader.read(this.tokens.pop())
    return super.push(...given)
  }
}

/** Splits a Markdown document into blocks. The result is cached and shared, so callers must not change it. */
export const parseBlocks = rememberRecent((text): readonly MarkdownBlock[] => {
  const lines = text.split("\n")
  const front = frontMatterOf(text)
  const body = "\n".repeat(front?.endLine ?? 0) + alignFencedCode(lines.slice(front?.endLine ?? 0)).join("\n")
  const blocks = blocksOf(body.replace(/[\u00a0\u2007\u202f\u3000]/g, " "))
  for (const block of blocks) if (isTabbedText(block, lines)) Object.assign(block, { kind: "paragraph", level: 1 })
  if (front) blocks.unshift(front)
  assignSections(blocks, lines.length)
  for (const block of blocks) block.scopeEnd = lastWrittenLine(lines, block.endLine, block.scopeEnd)
  return blocks
}, 16)

/** The headings that a block lies under, innermost first. */
export function headingsOver(block: MarkdownBlock): MarkdownBlock[] {
  return block.section ? [block.section, ...headingsOver(block.section)] : []
}

/** A block's first line without emphasis and backticks. */
export function plainLine(text: string): string {
  return (text.split("\n", 1)[0] ?? "").replace(/\*+|`|(?<!\w)__?|__?(?!\w)/g, "").trim()
}

/** Whether a code block is really prose. Markdown reads tab-indented text as code, but plain-text plans use tabs. */
function isTabbedText({ kind, text, line }: MarkdownBlock, lines: string[]): boolean {
  return kind === "code" && /^\t/.test(lines[line - 1] ?? "") && /^(?:[-*] |\d+\. |[A-Z][a-z]+:? )/.test(text)
}

function frontMatterOf(text: string): MarkdownBlock | undefined {
  const [whole, , content] = FRONT_MATTER.exec(text) ?? []
  if (!whole || !content || !/^[\w"-]+ ?[:=]/m.test(content)) return undefined
  const endLine = whole.trimEnd().split("\n").length
  return newBlock("front-matter", [0, endLine], 0, `\n${content}`)
}

function newBlock(
  kind: MarkdownBlock["kind"],
  [from, to]: [number, number],
  level: number,
  text = "",
  marker = "",
): MarkdownBlock {
  return { kind, text, level, marker, line: from + 1, endLine: to, scopeEnd: to, section: undefined }
}

function blocksOf(text: string): MarkdownBlock[] {
  const reader = new BlockReader()
  reader.read(parser.parse(text, { reader }).pop())
  return reader.blocks
}

/** Turns the parser's tokens into blocks, one token at a time. */
class BlockReader {
  readonly blocks: MarkdownBlock[] = []
  /** The list items that are open, outermost first, each with its first paragraph if it begins with one. */
  private readonly items: { token: Token; block?: MarkdownBlock }[] = []
  private previous: Token | undefined
  private readonly cells: string[] = []

  read(token: Token | undefined): void {
    if (!token) return
    const { type, map, content } = token
    const last = this.blocks.at(-1)
    if (type === "list_item_open") this.items.push({ token })
    else if (type === "list_item_close") this.closeItem()
    else if (type === "inline" && last?.kind === "row") this.cells.push(content)
    else if (type === "inline" && last) last.text = content
    else if (type === "tr_close" && last) last.text = this.cells.splice(0).join(" | ")
    else if (map) this.open(token, map)
    this.previous = token
  }

  private open({ type, tag, content, info }: Token, map: [number, number]): void {
    const { blocks } = this
    const depth = this.items.length
    if (type === "heading_open") blocks.push(newBlock("heading", map, Number(tag.slice(1))))
    if (type === "tr_open") blocks.push(newBlock("row", map, depth))
    if (type === "code_block") blocks.push(newBlock("code", map, depth, content))
    if (type === "fence") blocks.push(newBlock("code", map, depth, `\n${content}`, info.trim()))
    if (type !== "paragraph_open") return
    const item = this.items.at(-1)
    if (item && item.token === this.previous) {
      item.block = newBlock("item", map, depth, "", item.token.info + item.token.markup)
      blocks.push(item.block)
    } else blocks.push(newBlock("paragraph", map, depth))
  }

  private closeItem(): void {
    const { token, block } = this.items.pop() ?? {}
    if (block && token?.map) block.scopeEnd = token.map[1]
  }
}

function assignSections(blocks: MarkdownBlock[], lineCount: number): void {
  let section: MarkdownBlock | undefined
  for (const block of blocks) {
    while (block.kind === "heading" && section && section.level >= block.level) {
      section.scopeEnd = block.line - 1
      section = section.section
    }
    block.section = section
    if (block.kind !== "heading") continue
    block.scopeEnd = lineCount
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

const FENCE = /^( *)(`{3,}(?!`)|~{3,}(?!~))([^`]*)$/
const DEEPEST_INDENT = 16

/**
 * Indents fenced code as far as its opening fence. Plans often indent a fence under a list item but not all its code.
 * Markdown then ends the item early and takes the closing fence for an opening one, which hides the tasks after it.
 */
function alignFencedCode(lines: string[]): string[] {
  const aligned = [...lines]
  let open: { index: number; indent: string; marks: string } | undefined
  for (const [index, line] of lines.entries()) {
    const [, indent = "", marks, info = ""] = FENCE.exec(line) ?? []
    if (!marks) continue
    if (open && (!marks.startsWith(open.marks) || indent.length > open.indent.length + 3)) continue
    if (open && info.trim() === "") {
      for (let inner = open.index + 1; inner <= index; inner++)
        aligned[inner] = indented(lines[inner] ?? "", open.indent)
      open = undefined
    } else if (open?.indent !== "" && indent.length <= DEEPEST_INDENT) {
      open = { index, indent, marks }
    }
  }
  return aligned
}

function indented(line: string, indent: string): string {
  return line.startsWith(indent) ? line : indent + line.trimStart()
}
