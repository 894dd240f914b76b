import { type Block, headingsOver } from "../../blocks.ts"

import * as cue from "./cues.ts"
import { pattern } from "./cues.ts"
import type { Stance } from "./mention.ts"

const LONGEST_CAPTION = 160

/** For each block, what introduces it: its table's first row, its parent item, or the paragraph before its list. */
export function introductions(blocks: readonly Block[]): Map<Block, Block> {
  const leads = new Map<Block, Block>()
  let open: Block[] = []
  for (const [index, block] of blocks.entries()) {
    const previous = blocks[index - 1]
    if (block.kind === "heading") open = []
    else if (block.kind === "row") {
      const isLater = previous?.kind === "row" && block.line - previous.line <= 2
      if (isLater) leads.set(block, leads.get(previous) ?? previous)
    } else {
      const depth = block.kind === "item" ? block.level : block.level + 1
      // Lists that lost their indentation still hang from the item that ends in a colon.
      const sibling =
        block.kind === "item" && open[depth]?.text.trimEnd().slice(-3).includes(":") ? open[depth] : undefined
      const lead = sibling && /^\[?`/.test(block.text) ? sibling : open.slice(0, depth).findLast(Boolean)
      if (lead) leads.set(block, lead)
      if (block.kind === "code" || (sibling && lead === sibling)) continue
      open.length = block.level
      open[block.level] = block
    }
  }
  return leads
}

/** The texts that stand over a block, nearest first, without code. The document's title is not among them. */
export function captionsOver(block: Block, leads: ReadonlyMap<Block, Block>): string[] {
  const lead = block.kind === "row" ? undefined : leads.get(block)
  const over = [lead, lead && leads.get(lead), ...sectionsOver(block)]
  return over.flatMap((caption) => (caption ? [captionOf(caption.text)] : []))
}

export function sectionsOver(block: Block): Block[] {
  return headingsOver(block).filter(({ level, section }) => level > 1 || section)
}

function captionOf(text: string): string {
  const lastLine =
    text
      .slice(-LONGEST_CAPTION * 2)
      .split("\n")
      .at(-1) ?? ""
  return lastLine
    .replace(/`[^`]*`|\]\([^)]*\)/g, "§")
    .replace(/[*_]/g, "")
    .slice(0, LONGEST_CAPTION)
}

const SAYS_NEW = pattern(String.raw`\b(?:new|${cue.CREATE}|added|proposed|target)\b|${cue.CREATE_CJK.source}|新增|追加`)
const SAYS_ADD = pattern(String.raw`\b${cue.ADD}\b`)
const SAYS_OLD = pattern(String.raw`\b(?:${cue.EDIT}|deleted|removed)\b|${cue.EDIT_CJK.source}`)
const SAYS_READ = pattern(String.raw`\b(?:${cue.READ}|relevant|context|sources)\b|${cue.READ_CJK.source}`)
const SAYS_MOVE = pattern(
  String.raw`\b${cue.MOVE}\b.*(?:\b(?:to|into|as)\b|→)|\b(?:extract|split)|^(?:to|after|destination)$`,
)

/** What a heading, a column's name or the line that leads into a list says of the paths listed under it. */
export function stanceOfCaption(caption: string, path: string): Stance | undefined {
  if (SAYS_NEW.test(caption) || SAYS_MOVE.test(caption)) return "writes"
  // "Add a retry" may change any file, but "Add a parser" makes parser.ts.
  if (SAYS_ADD.test(caption) && (/\b(?:files?|tests?)\b/i.test(caption) || sharesWord(caption, path))) return "writes"
  if (SAYS_OLD.test(caption)) return /\bchange[sd]?\b|変更/i.test(caption) ? "names" : "edits"
  return SAYS_READ.test(caption) ? "reads" : undefined
}

export function sharesWord(caption: string, path: string): boolean {
  const name = path.split("/").slice(-2).join().toLowerCase()
  return (caption.toLowerCase().match(/[a-z]{4,}/g) ?? []).some((word) => name.includes(word.slice(0, 5)))
}
