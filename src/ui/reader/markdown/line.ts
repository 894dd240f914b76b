import { printable } from "../../../engine/base/text/printable.ts"
import type { MarkdownBlock } from "../../../engine/plan/blocks.ts"
import { clip, wrap } from "../../text/layout.ts"
import { accent, bold, dim, good, type Style, secondary, special } from "../../text/style.ts"
import { type SyntaxToken, tokensOf } from "../../text/syntax.ts"
import { cachedLines } from "../items.ts"
import { blocksByLine } from "./blocks.ts"
import { flowedRows } from "./flow.ts"
import { renderInline } from "./inline.ts"
import { naturalWidths, tableRows } from "./table.ts"

const QUOTE_MARKS = /^[\s>]*/
const ITEM_MARKS = /^(?:[\s>]|[-*+]\s|\d{1,9}[.)]\s)*(?:\[[ xX]\]\s)?/
const FENCE = /^([\s>]*(?:[-*+] |\d+[.)] )?)(?:`{3,}|~{3,})(.*)$/
const RULE = /^ {0,3}(?:(?:- *){3,}|(?:\* *){3,}|(?:_ *){3,}|={3,} *)$/
const HEADING_STYLES: Style[] = [
  (text) => bold(special(text)),
  (text) => bold(accent(text)),
  (text) => bold(secondary(text)),
]
/** The file extensions of the languages that a code fence usually names in full. */
const EXTENSIONS: Record<string, string> = {
  typescript: "ts",
  javascript: "js",
  python: "py",
  rust: "rs",
  ruby: "rb",
  kotlin: "kt",
  csharp: "cs",
  golang: "go",
  shell: "sh",
  elixir: "ex",
}

const WIDEST_HARD_WRAP = 125
/** A paragraph starts afresh after this many lines, so that drawing one line never means wrapping hundreds. */
const LONGEST_FLOW = 20

const paragraphs = new WeakMap<MarkdownBlock, string[]>()
const listings = new WeakMap<MarkdownBlock, SyntaxToken[][]>()
const tables = new WeakMap<MarkdownBlock, { first: number; widths: number[] }>()

export interface LineOptions {
  width: number
  /** Highlights parts of the rendered text before it is wrapped. */
  mark: Style
  /** Whether a line must have its rows to itself, as when it is selected or has a note. */
  standsAlone?(line: number): boolean
}

/** Renders one source line of a Markdown document, so that each row on the screen belongs to a known line. */
export function markdownRows(text: string, line: number, options: LineOptions): string[] {
  const { width, mark } = options
  const lines = cachedLines(text)
  const blocks = blocksByLine(text)
  const source = lines[line - 1] ?? ""
  const block = blocks.get(line)
  const isTableRule = !block && blocks.get(line - 1)?.kind === "row" && /^[\s>|:-]*\|[\s|:-]*$/.test(source)
  const row = isTableRule ? blocks.get(line - 1) : block
  if (row?.kind === "row") {
    const { first, widths } = tableAt(row, lines, blocks)
    return tableRows(source, line - first, widths, width, mark)
  }
  if (block?.kind === "code") return codeRows(block, lines, line, width, mark)
  if (RULE.test(source)) return [dim("─".repeat(width))]
  if (!block || block.kind === "front-matter")
    return wrap(mark(dim(printable(source).replace(/^[\s>]+$/, bars))), width)
  if (block.kind === "heading") {
    const title = block.text.split("\n")[line - block.line] ?? source
    return wrap(mark(renderInline(title, HEADING_STYLES[block.level - 1] ?? bold)), width)
  }
  return paragraphRows(block, lines, line, options)
}

function bars(marks: string): string {
  return marks.replaceAll(">", "│")
}

/** Returns the indentation, quote marks, list marker and check box with which a line begins. */
function marksOf(block: MarkdownBlock, lines: readonly string[], line: number): string {
  const pattern = block.kind === "item" && line === block.line ? ITEM_MARKS : QUOTE_MARKS
  return pattern.exec(lines[line - 1] ?? "")?.[0] ?? ""
}

/** Renders a paragraph as a whole, since emphasis may span its lines. */
function paragraphOf(block: MarkdownBlock, lines: readonly string[]): string[] {
  let rendered = paragraphs.get(block)
  if (rendered) return rendered
  const sources = lines
    .slice(block.line - 1, block.endLine)
    .map((source, at) => source.slice(marksOf(block, lines, block.line + at).length))
  rendered = renderInline(sources.join("\n")).split("\n")
  // A code span that is broken over two lines joins them, and each line must keep its own text.
  if (rendered.length !== sources.length) rendered = sources.map((source) => renderInline(source))
  paragraphs.set(block, rendered)
  return rendered
}

function paragraphRows(block: MarkdownBlock, lines: readonly string[], line: number, options: LineOptions): string[] {
  const { width, mark, standsAlone } = options
  const signsOf = (own: number): string => clip(signsFor(marksOf(block, lines, own)), width >> 1)
  const runsOn = (own: number): boolean =>
    own >= block.line &&
    own < block.endLine &&
    (own - block.line + 1) % LONGEST_FLOW !== 0 &&
    isHardWrapped(lines[own - 1] ?? "", lines[own] ?? "") &&
    !standsAlone?.(own) &&
    !standsAlone?.(own + 1)
  let first = line
  while (runsOn(first - 1)) first--
  const texts = paragraphOf(block, lines).slice(first - block.line, line - block.line + 1)
  const rows = flowedRows(
    texts.map((text, at) => ({
      text: mark(text),
      width: width - signsOf(first + at).length,
      runsOn: runsOn(first + at),
    })),
  )
  const signs = signsOf(line)
  const lead = signs.replace(/\S+/g, (sign) => (sign.includes("│") ? dim : sign === "☑" ? good : accent)(sign))
  const hanging = dim(signs.replace(/[^│]/g, " "))
  return rows.map((row, at) => (at === 0 ? lead : hanging) + row)
}

/** Whether a line ends only because it was full, and not because the author meant a break or a new label follows. */
function isHardWrapped(source: string, next: string): boolean {
  return source.length <= WIDEST_HARD_WRAP && !source.endsWith("  ") && !next.trimStart().startsWith("**")
}

function signsFor(marks: string): string {
  return bars(printable(marks))
    .replace(/([-*+] )?\[ \]/, "☐")
    .replace(/([-*+] )?\[x\]/i, "☑")
    .replace(/[-*+]/g, "•")
}

function codeRows(block: MarkdownBlock, lines: readonly string[], line: number, width: number, mark: Style): string[] {
  const source = lines[line - 1] ?? ""
  const [, marks] = FENCE.exec(lines[block.line - 1] ?? "") ?? []
  const depth = Math.min(marks?.length ?? 0, width >> 2)
  const margin = " ".repeat(depth)
  const [, , info] = FENCE.exec(source) ?? []
  if (marks !== undefined && line === block.line) return wrap(dim(`${margin}╭─ ${printable(info ?? "")}`), width)
  if (marks !== undefined && line === block.endLine && info?.trim() === "") return [dim(`${margin}╰─`)]

  let listing = listings.get(block)
  if (!listing) {
    const language = block.marker.toLowerCase().split(/\W/, 1)[0] ?? ""
    const indent = new RegExp(`^[ ${marks?.includes(">") ? ">" : ""}]{0,${depth}}`)
    const code = lines
      .slice(block.line - (marks === undefined ? 1 : 0), block.endLine)
      .map((own) => own.replace(indent, ""))
    listing = tokensOf(`.${EXTENSIONS[language] ?? language}`, code.join("\n"))
    listings.set(block, listing)
  }
  const tokens = listing[line - block.line - (marks === undefined ? 0 : 1)] ?? []
  return wrap(mark(paintTokens(tokens)), width - depth - 2).map((row) => `${margin}${dim("│")} ${row}`)
}

export function paintTokens(tokens: readonly SyntaxToken[]): string {
  return tokens.map(({ text, style }) => style(printable(text))).join("")
}

function tableAt(
  row: MarkdownBlock,
  lines: readonly string[],
  blocks: Map<number, MarkdownBlock>,
): { first: number; widths: number[] } {
  const known = tables.get(row)
  if (known) return known
  const isInTable = (line: number): boolean =>
    blocks.get(line)?.kind === "row" ||
    (!blocks.has(line) && blocks.get(line - 1)?.kind === "row" && lines[line - 1]?.includes("|") === true)
  let [first, last] = [row.line, row.line]
  while (isInTable(first - 1)) first--
  while (isInTable(last + 1)) last++
  const table = { first, widths: naturalWidths(lines.slice(first - 1, last)) }
  for (let line = first; line <= last; line++) tables.set(blocks.get(line) ?? row, table)
  return table
}
